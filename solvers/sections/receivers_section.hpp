#pragma once

#include <functional>
#include <span>

#include "io/segy/gather.hpp"
#include "solvers/sections/clock.hpp"
#include "solvers/sections/keys.hpp"
#include "solvers/sections/positions.hpp"

namespace spillway {

/// What is done to each whole trace at the end of a run. Checkpoints hold them as recorded.
struct Correction {
  std::function<void(std::span<double> trace)> apply;  ///< Any thread may call it.
  /// Its transpose, which takes a derivative by the corrected trace to one by the recorded one.
  std::function<void(std::span<double> trace)> apply_transposed;
  /// Unless it changes some trace by more than this part of its norm, all are left as recorded.
  double threshold;
  /// The traces that it is given go on for so many samples after the end of the run.
  Index samples_beyond;
};

/// Points at which the field is recorded over time.
struct Receivers {
  Positions positions;
  std::vector<std::string> names;  ///< Empty unless a file gives some.
  Index every = 1;                 ///< Steps between samples.
  bool has_interval = false;
  Precision precision = Precision::float64;
  bool picture = false;
  /// They are named "traces" even if the equation has other fields to offer, and those with names
  /// are also written as a table and drawn.
  bool are_probes = false;
  bool segy = false;
  std::optional<Triple<double>> source;  ///< The centre of the sources, if this is one shot.
  std::optional<Correction> correction;
  std::vector<Index> rows;            ///< In a batch of shots, the stored row of each one's shot.
  std::optional<double> layer_speed;  ///< For their file to state.

  Index row_of(Index receiver) const { return rows.empty() ? 0 : rows[receiver]; }

  /// A step that is cut short would put its sample out of line with those an interval apart.
  bool skips_end(const Clock& clock) const {
    return has_interval && clock.last_dt < (1 - 1e-6) * clock.dt;
  }
  Index samples(const Clock& clock) const {
    return clock.counts_iterations ? 1 : (clock.steps - (skips_end(clock) ? 1 : 0)) / every + 1;
  }
  Index steps_beyond(const Clock& clock) const {
    return correction ? (samples(clock) - 1 + correction->samples_beyond) * every - clock.steps : 0;
  }
  double interval(const Clock& clock) const { return static_cast<double>(every) * clock.dt; }
  GatherGeometry gather(const Clock& clock) const {
    return {{source.value_or(Triple<double>{})}, positions, samples(clock), interval(clock)};
  }
};

/// The positions and names in [receivers], if there is one.
Receivers read_receivers(const DeckValue& section, const Grid& grid,
                         const Schema& keys = schema::receivers(),
                         PointRole role = PointRole::receiver);

/// The seconds between samples, if [receivers] gives them.
std::optional<double> read_sample_interval(const DeckValue& section);

/// Reads [time] so that samples `interval` apart fall on steps, and sets the steps between them.
Clock read_sampled_clock(const DeckValue& deck, StepLimits limits, LastStep last_step,
                         std::optional<double> interval, Receivers& receivers);

struct ClockAndReceivers {
  Clock clock;
  Receivers receivers;
};

/// Reads both sections, for an equation whose last step is shortened to land on time.end.
ClockAndReceivers read_time_and_receivers(const DeckValue& deck, const Grid& grid,
                                          const StepLimits& limits);

}  // namespace spillway
