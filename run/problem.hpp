#pragma once

#include "run/history.hpp"
#include "run/probes.hpp"
#include "run/snapshots.hpp"
#include "solvers/sections/checkpoint_section.hpp"
#include "solvers/sections/run_section.hpp"

namespace spillway {

/// What is known of a run before its equation has read its fields.
struct RunOutline {
  const Deck& deck;
  Ranks& ranks;
  const RunSettings& run;
  const OutputSettings& output;
  const Grid& grid;
  double least_bytes;  ///< Of the whole grid's arrays.
};
using RunOutlineCheck = std::function<void(const RunOutline&)>;

/// Everything that a deck asks for, checked, with no grid allocated and no file written.
/// Its parts refer to each other, so it cannot move.
class Problem {
 public:
  /// Keeps, of `all_ranks`, those that name the same output folder. With `planned_ranks`, it is a
  /// middle one of so many, and cannot be run. If the lead says `resume`, what the deck leaves open
  /// is as the folder's newest checkpoint chose. `check_outline` is called before any long scan of
  /// a field. Throws InputError.
  Problem(const std::filesystem::path& file, const std::vector<std::string>& overrides,
          Ranks& all_ranks, bool resume = false, std::optional<int> planned_ranks = std::nullopt,
          const RunOutlineCheck& check_outline = {});

  const EquationInfo& info() const { return equation->info(); }
  /// Of the output, and of as many checkpoints as [checkpoint] puts on disk at once.
  double disk_bytes() const;
  /// The same for a run that is stopped and resumed, or has checkpoints by the clock.
  double resumable_disk_bytes() const;
  /// Of one checkpoint at `step`.
  double checkpoint_bytes(Index step) const;
  /// Whether the run may write a file of this name in its folder.
  bool writes(const std::string& name) const;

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

 private:
  double disk_bytes_with(Index checkpoints) const;

  /// HDF5 keeps text in blocks of this size.
  double deck_bytes_ = static_cast<double>(round_up(std::ssize(deck.resolved()), 4096));
};

}  // namespace spillway
