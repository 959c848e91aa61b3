#pragma once

#include "run/folder_checks.hpp"
#include "run/resumption.hpp"
#include "run/summary.hpp"
#include "run/time_budget.hpp"

namespace spillway {

/// Hears the step that a run starts from, and then how many steps' worth of work is done, at least
/// once in each pass.
using ProgressListener = std::function<void(double steps_done)>;

/// How whoever starts a run follows it and stops it. `succession` and `limit` are the lead's.
struct Supervision {
  Succession succession;
  std::optional<TimeLimit> limit;
  /// Asked between passes for a reason to stop with a checkpoint.
  std::function<std::optional<std::string>()> stop_request = [] { return std::nullopt; };
  /// Called once the grid is loaded, before the output folder is touched.
  std::function<void(Index first_step)> loaded = [](Index) {};
  ProgressListener progress = [](double) {};
  Listener warn = [](const std::string&) {};
};

/// Runs a job and writes its output folder. Throws InputError or Interruption while earlier output
/// is still untouched, and RunError after that; a phase that ends with no answer returns as
/// failed. It makes at least one pass, so every run gets further.
Outcome run_job(Problem& problem, const Job& job, const Supervision& supervision);

}  // namespace spillway
