#include "run/folder_claim.hpp"

#include <fmt/format.h>

#include "run/admission.hpp"
#include "run/trace.hpp"

namespace spillway {

void admit(const Problem& problem, const Job& job, const Supervision& supervision,
           OutputFolder& folder) {
  check_destinations(problem.deck, problem.run, problem.ranks, folder);
  std::vector<std::string> reasons = shortages(problem, job, folder);
  if (reasons.empty() && problem.ranks.leads()) {
    reasons = obstacles(problem, folder, supervision.succession);
  }
  refuse_first(reasons);
}

void check_succession(const Problem& problem, const Supervision& supervision,
                      const OutputFolder& folder, const NameTest& continued) {
  if (const std::vector<Index> steps = folder.steps_of(output_names::checkpoint);
      !continued && !steps.empty() && !supervision.succession.overwrite &&
      !supervision.succession.resume) {
    supervision.warn(
        fmt::format("starting afresh, which replaces {}; --resume would continue from it",
                    (folder / output_names::checkpoint(steps.back())).string()));
  }
  if (const auto refusal = crowding(problem, folder, continued);
      refusal && !supervision.succession.overwrite) {
    throw InputError(*refusal);
  }
  if (const std::optional<std::string> warning = stop_shortage(problem, folder)) {
    supervision.warn(*warning);
  }
}

void confirm_start(const Problem& problem, const Supervision& supervision,
                   const OutputFolder& folder, bool resumes) {
  Ranks& ranks = problem.ranks;
  // The request may come from a user who has just thought of the earlier results.
  const bool displaces = ranks.lead_says(ranks.leads() && !resumes && !folder.own_files().empty());
  if (const auto request = supervision.stop_request(); request && displaces) {
    throw Interruption(fmt::format("stopped by {} before starting afresh; {} is as it was",
                                   *request, folder.path().string()));
  }
  ranks.meet();  // No rank has refused its input.
}

void claim_folder(const Problem& problem, const Supervision& supervision, OutputFolder& folder,
                  const NameTest& continued) {
  if (!folder.held()) {  // It did not exist, so another run may have come and gone since.
    std::filesystem::create_directories(folder.path());
    folder.hold();
    refuse_first(obstacles(problem, folder, {.overwrite = supervision.succession.overwrite}));
  }
  folder.claim(continued, has_room_to_preserve(problem, folder, continued));
  if (!folder.locked()) {
    supervision.warn(
        fmt::format("the file system of {} has no locks; start no other run in that folder",
                    folder.path().string()));
  }
}

void check_folder_is_shared(const OutputFolder& folder, Ranks& ranks) {
  ranks.meet();
  if (!std::filesystem::exists(folder / output_names::history)) {
    throw RunError(fmt::format("cannot see rank 0's {}; choose a folder that all machines share",
                               folder.path().string()));
  }
}

void write_summary(const Problem& problem, const Job& job, const OutputFolder& folder,
                   const Timeline& timeline, Outcome& outcome, bool orderly) {
  Ranks& ranks = problem.ranks;
  folder.confirm_claim();
  if (problem.run.trace && orderly && ranks.leads()) {
    write_trace(*problem.run.trace, timeline);
  }
  if (orderly) {
    add_other_ranks(outcome.performance, ranks);
  }
  if (ranks.leads()) {
    write_whole_file(folder / output_names::summary, summary_json(problem, job, outcome));
  }
}

}  // namespace spillway
