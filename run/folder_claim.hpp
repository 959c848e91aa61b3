#pragma once

#include "run/blow_up.hpp"
#include "run/runner.hpp"

// How a run comes by its output folder.
namespace spillway {

/// Refuses a run that the machine cannot hold, or that would destroy what it should not.
void admit(const Problem& problem, const Job& job, const Supervision& supervision,
           OutputFolder& folder);

/// The lead warns of a checkpoint that it will replace, and checks the disk. A resumed run has
/// `continued` files.
void check_succession(const Problem& problem, const Supervision& supervision,
                      const OutputFolder& folder, const NameTest& continued);

/// Every rank calls this once its grid is loaded. It is the last chance to stop and leave earlier
/// results as they are.
void confirm_start(const Problem& problem, const Supervision& supervision,
                   const OutputFolder& folder, bool resumes);

/// The lead clears the folder for the run.
void claim_folder(const Problem& problem, const Supervision& supervision, OutputFolder& folder,
                  const NameTest& continued);

/// Every rank then calls this.
void check_folder_is_shared(const OutputFolder& folder, Ranks& ranks);

/// Calls `start`, which claims the folder, and takes a loaded run to its end. A failure after the
/// folder has been touched leaves a summary, and is a RunError.
template <class Run, class Start>
Outcome run_to_end(const Problem& problem, const OutputFolder& folder, Run& run,
                   const Start& start) {
  try {
    Outcome outcome{};
    problem.ranks.together([&] {
      start();
      try {
        outcome = run.go();
      } catch (const BlowUp& blow_up) {
        throw RunError(blow_up.what() + ("; " + problem.equation->blow_up.advice));
      }
    });
    return outcome;
  } catch (const std::exception& error) {
    if (!run.touched_output()) {
      throw;
    }
    run.abandon(error.what());
    folder.confirm_claim();  // That would be the cause.
    throw RunError(error.what());
  }
}

/// Writes the summary and any timeline. Unless it is `orderly`, the other ranks are out of reach.
void write_summary(const Problem& problem, const Job& job, const OutputFolder& folder,
                   const Timeline& timeline, Outcome& outcome, bool orderly);

}  // namespace spillway
