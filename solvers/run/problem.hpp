#pragma once

#include "solvers/run/history.hpp"
#include "solvers/run/probes.hpp"
#include "solvers/run/snapshots.hpp"
#include "solvers/sections/checkpoint_section.hpp"
#include "solvers/sections/run_section.hpp"

namespace spillway {

/// Everything that a deck asks for, checked, with no grid allocated and no file written.
/// Its parts refer to each other, so it cannot move.
class Problem {
 public:
  /// Keeps, of `all_ranks`, those that name the same output folder. With `planned_ranks`, it is a
  /// middle one of so many, and cannot be run. If the lead says `resume`, what the deck leaves open
  /// is as the folder's newest checkpoint chose. Throws InputError.
  Problem(const std::filesystem::path& file, const std::vector<std::string>& overrides,
          Ranks& all_ranks, bool resume = false, std::optional<int> planned_ranks = std::nullopt);

  const EquationInfo& info() const { return equation->info(); }
  /// Of the output, and of as many checkpoints as [checkpoint] puts on disk at once.
  double disk_bytes() const;
  /// Of one checkpoint at `step`.
  double checkpoint_bytes(Index step) const;

  Deck deck;
  Ranks& ranks;
  RunSettings run;
  Workload workload;
  std::unique_ptr<Equation> equation;
  OutputSettings output;
  CheckpointSettings checkpoint;
  History history;
  Snapshots snapshots;
  std::optional<Probes> probes;
  std::vector<Recorder*> recorders;
};

}  // namespace spillway
