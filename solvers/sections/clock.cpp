#include "solvers/sections/clock.hpp"

#include <cmath>

#include <fmt/format.h>

namespace spillway {
namespace {

constexpr double rounding = 1e-9;  // Of a step: what decimal input and division may be out by.

double read_dt(const DeckValue& key, const StepLimits& limits) {
  if (!(limits.automatic > 0)) {
    key.refuse(
        "no step is short enough to be stable; check the units of the spacing and materials");
  }
  if (!key) {
    if (!std::isfinite(limits.automatic)) {
      key.refuse("missing, and nothing in this problem limits the step; give one, in seconds");
    }
    key.resolve(limits.automatic);
    return limits.automatic;
  }
  const double dt = key.positive();
  if (dt > limits.stable * (1 + rounding)) {
    key.refuse(fmt::format("{} s is unstable: the limit is {:.10g} s; give less, or remove the key",
                           dt, limits.stable));
  }
  return dt;
}

}  // namespace

StepLimits continued(StepLimits limits, const DeckValue& time) {
  if (const std::optional<double> dt = time["dt"].earlier();
      dt && *dt <= limits.stable * (1 + rounding)) {
    limits.automatic = *dt;
  }
  return limits;
}

void check_time_keys(const DeckValue& time, const Schema& keys) {
  time.allow_only(keys);
  if (time["end"] && time["steps"]) {
    time["steps"].refuse("time.end is given too; keep one of them");
  }
  if (!time["end"] && !time["steps"]) {
    time["end"].refuse("missing; give time.end, in seconds, or time.steps");
  }
  if (time["dt"]) {
    time["dt"].positive();
  }
  if (time["steps"]) {
    time["steps"].integer(0, max_steps);
  } else {
    time["end"].non_negative();
  }
}

Clock read_clock(const DeckValue& time, const StepLimits& limits, LastStep last_step) {
  check_time_keys(time, *limits.keys);
  const double dt = read_dt(time["dt"], limits);
  if (time["steps"]) {
    const Index steps = time["steps"].integer(0, max_steps);
    return {dt, steps, static_cast<double>(steps) * dt, dt};
  }

  const double end = time["end"].non_negative();
  const double slack = rounding + 1e-15 * end / dt;
  const double steps = std::max(std::ceil(end / dt - slack), end > 0 ? 1.0 : 0.0);
  if (!(steps <= static_cast<double>(max_steps))) {
    time["end"].refuse(fmt::format(
        "{} s takes {:.3g} steps of {:.6g} s, and a run may have {:.0e}; check the units", end,
        end / dt, dt, static_cast<double>(max_steps)));
  }
  if (last_step == LastStep::whole) {
    return {dt, static_cast<Index>(steps), steps * dt, dt};
  }
  const double rest = end - (steps - 1) * dt;
  return {dt, static_cast<Index>(steps), end, rest > dt * (1 - slack) ? dt : rest};
}

}  // namespace spillway
