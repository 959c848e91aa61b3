#pragma once

#include "run/history.hpp"
#include "run/probes.hpp"
#include "run/sections/checkpoint_section.hpp"
#include "run/sections/run_section.hpp"
#include "run/snapshots.hpp"
#include "run/statistic.hpp"
#include "solvers/registry.hpp"

namespace spillway {

struct Batch;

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

struct ProblemOptions {
  /// If the lead says so, what the deck leaves open is as the folder's newest checkpoint chose.
  bool resume = false;
  /// The problem is then that of a middle one of so many ranks, and cannot be run.
  std::optional<int> planned_ranks;
  RunOutlineCheck check_outline;  ///< It is called before any long scan of a field.
  KnownEquations equations = built_in_equations();
  DeckRequest request;
};

/// Everything that a deck asks for, checked, with no grid allocated and no file written.
/// Its parts refer to each other, so it cannot move.
class Problem {
 public:
  /// Keeps, of `all_ranks`, those that name the same output folder. Throws InputError.
  Problem(const std::filesystem::path& file, const std::vector<std::string>& overrides,
          Ranks& all_ranks, const ProblemOptions& options = {});

  const Grid& grid() const { return equation->grid(); }
  const Clock& clock() const { return equation->clock; }
  /// Those of a survey's that this job is to run.
  Range turns() const { return run.part.value_or(Portion{}).of(equation->survey->count()); }
  /// What all arrays hold of one cell, where the grid is resident.
  Index cell_bytes() const;
  /// Of the output, and of as many checkpoints as [checkpoint] puts on disk at once.
  double disk_bytes() const;
  /// The same for a run that is stopped and resumed, or has checkpoints by the clock.
  double resumable_disk_bytes() const;
  /// Of one checkpoint at `step`.
  double checkpoint_bytes(Index step) const;
  std::optional<Answer> answer() const { return findings ? findings : equation->answer(); }
  /// Whether the run may write a file of this name in its folder.
  bool writes(const std::string& name) const;

  Deck deck;
  Ranks& ranks;
  RunSettings run;
  std::unique_ptr<Equation> equation;
  Phases phases;
  int shot_sharers;  ///< The ranks among which a survey's shots are shared out.
  Portion portion;   ///< This rank's, of the planes. In a survey, each has all.
  OutputSettings output;
  CheckpointSettings checkpoint;
  History history;
  Snapshots snapshots;
  std::optional<Probes> probes;
  std::deque<Statistic> statistics;
  /// Once the run is over: what statistics of sound have shown, or a survey's misfit.
  std::optional<Answer> findings;
  std::vector<Recorder*> recorders;
  /// Planning may replace it by one whose steps are fused, or by that of a survey's largest batch.
  Workload workload;
  std::shared_ptr<Batch> largest_batch;

 private:
  Range owned() const { return portion.of(equation->stored.layout.nz); }
  double disk_bytes_with(Index checkpoints) const;

  /// HDF5 keeps text in blocks of this size.
  double deck_bytes_ = static_cast<double>(round_up(std::ssize(deck.resolved()), 4096));
};

}  // namespace spillway
