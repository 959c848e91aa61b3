#pragma once

#include "io/deck/deck.hpp"
#include "solvers/sections/keys.hpp"

namespace spillway {

inline constexpr Index max_steps = 1'000'000'000'000;

/// In seconds.
struct Step {
  double start;
  double length;
};

/// When each step falls. Step n takes the grid from `time(n)` to `time(n + 1)`.
struct Clock {
  double dt = 0;
  Index steps = 0;
  double end = 0;
  double last_dt = 0;
  bool counts_iterations = false;

  /// For iterations, whose time is their number.
  static Clock counting(Index steps) { return {1, steps, static_cast<double>(steps), 1, true}; }

  double time(Index step) const { return step == steps ? end : static_cast<double>(step) * dt; }
  double length(Index step) const { return step + 1 == steps ? last_dt : dt; }
  Step step(Index number) const { return {time(number), length(number)}; }
  /// A whole step's time here does not depend on whether the run ends there, even by rounding.
  double sample_time(Index step) const {
    return step <= last_whole_step() ? static_cast<double>(step) * dt : end;
  }
  /// The last step whose field a longer run would pass through as well.
  Index last_whole_step() const { return last_dt == dt ? steps : steps - 1; }
};

/// Both are infinite where nothing limits the step.
struct StepLimits {
  double automatic;
  double stable;
  const Schema* keys = &schema::time();  ///< Of [time]. The equation reads any that it adds.
};

enum class LastStep {
  shortened,  ///< To land on time.end.
  whole,      ///< The run stops at or just past time.end.
};

/// A resumed run's automatic step is its checkpoint's, if that is stable.
StepLimits continued(StepLimits limits, const DeckValue& time);

Clock read_clock(const DeckValue& time, const StepLimits& limits, LastStep last_step);

/// The part of `read_clock` that needs no limits.
void check_time_keys(const DeckValue& time, const Schema& keys = schema::time());

}  // namespace spillway
