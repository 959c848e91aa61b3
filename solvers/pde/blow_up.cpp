#include "solvers/pde/blow_up.hpp"

#include <fmt/format.h>

#include "solvers/sections/precision.hpp"

namespace spillway::pde {
namespace {

constexpr const char* wrong_sign =
    "the shortest waves grow fastest, so no step will do; check the sign of the highest derivative";

constexpr const char* other_causes =
    "If that fails at the same time, the solution has no bound, or a function such as sqrt has "
    "left its domain";

std::string step_to_try(const Stability& stability) {
  return fmt::format("try time.dt = {:.3g}{}", 0.9 * stability.stable_dt,
                     stability.oscillates
                         ? ", or pde.method = \"rk4\", which suits waves that are not damped"
                         : "");
}

}  // namespace

void watch_for_blow_up(Equation& equation, const DeckValue& deck, const Stability& stability,
                       const std::vector<Scale>& scales,
                       const std::optional<std::string>& face_fault) {
  constexpr Index steps_to_show = 8;
  constexpr double margin = 100;
  const Clock& clock = equation.clock;
  const bool is_too_long = clock.dt > stability.stable_dt * (1 + 1e-4) && clock.steps > 0;
  std::string& cause = equation.blow_up.advice;
  if (is_too_long) {
    cause = fmt::format("the longest stable step is about {:.4g}; {}", stability.stable_dt,
                        step_to_try(stability));
    deck["time"]["dt"].warn(fmt::format("{:.6g} is likely to blow up: {}", clock.dt, cause));
  }
  if (stability.is_ill_posed || face_fault) {
    cause = stability.is_ill_posed ? wrong_sign : *face_fault;
    deck["pde"].warn(cause);
  } else if (!is_too_long) {
    cause = fmt::format("try time.dt = {:.3g}. {}{}", clock.dt / 4, other_causes,
                        equation.grid().precision == Precision::float32
                            ? ", or a term needs grid.precision = \"float64\""
                            : "");
    return;
  }

  // One field can drive another, so the largest sets the limit for all.
  const double size = std::ranges::max(scales, {}, &Scale::most_size).most_size;
  equation.blow_up.limit = [size](Index step) {
    return step >= steps_to_show && size > 0 ? margin * size : HUGE_VAL;
  };

  const double rounding =
      equation.grid().precision == Precision::float32 ? float32_rounding : 0x1p-53;
  const double gain =
      std::pow(stability.sure_amplification, static_cast<double>(clock.last_whole_step()));
  if (size > 0 && gain * rounding > rounding_tolerance) {
    equation.phases[0].end.shortfall =
        [text = fmt::format("{} has begun to blow up all over the grid: its rounding errors have "
                            "grown {:.1e} times; {}",
                            equation.main_field().name, gain, cause)] { return text; };
  }
}

}  // namespace spillway::pde
