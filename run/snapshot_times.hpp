#pragma once

#include "run/sections/output_section.hpp"
#include "solvers/sections/clock.hpp"

namespace spillway {

/// The steps at which [output] asks for snapshots.
class SnapshotTimes {
 public:
  /// Refuses times in seconds for a run that has none, and warns of a start after its end.
  SnapshotTimes(const DeckValue& section, const OutputSettings& settings, const Clock& clock);

  /// Returns the first snapshot's step from `step` on, or a step that no run reaches.
  Index next_from(Index step) const;
  bool includes(Index step) const { return next_from(step) == step; }
  /// The fewest steps from one to the next.
  Index least_gap() const;
  /// Estimates the number of snapshots up to step `last`.
  Index count(Index last) const;

 private:
  /// Or `never`, for a time after the run's end.
  Index nearest_step(double time) const;

  static constexpr Index never = 2 * max_steps;

  Clock clock_;
  double start_;
  Index first_ = never;
  Index every_ = never;
  std::optional<double> interval_;  ///< In place of `every_`, if it is longer than a step.
};

}  // namespace spillway
