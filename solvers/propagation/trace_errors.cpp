#include "solvers/propagation/trace_errors.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "solvers/propagation/trace_correction.hpp"
#include "solvers/sections/precision.hpp"

namespace spillway::propagation {
namespace {

void warn_of_long_step(const DeckValue& deck, const Scene& scene, const Timing& timing,
                       double seconds, double error) {
  const double dt = timing.clock.dt;
  double shorter = dt;
  while (stepping_error(scene, seconds, shorter) > aim_of_advice) {
    shorter *= 0.95;
  }
  const DeckValue time = deck["time"];
  const bool correctable = uncorrected_error(scene.sources, dt) < stepping_tolerance;
  std::string other_cure;
  if (correctable && timing.aliased) {
    other_cure =
        "shorten receivers.interval until it does not alias, with remove_dispersion = true; or ";
  } else if (correctable && !deck["receivers"]["remove_dispersion"]) {
    other_cure = "give receivers.remove_dispersion = true, or ";
  }
  (time["dt"].is_resolved() ? time : time["dt"])
      .warn(fmt::format(
          "steps of {:.3g} s will put traces out by about {} over paths of up to {:.3g} s; {}{} a "
          "time.dt of {:.3g} s or less",
          dt, format_percent(error), seconds, other_cure,
          time.resumes() ? "start afresh with" : "give", shorter));
}

}  // namespace

Precision staggered_precision(const DeckValue& key, const Scene& scene, double dt) {
  // In a near field, one field is the small difference of large values of the other. The factor is
  // five times what runs in both precisions showed in a small model.
  constexpr double factor = 10;
  const double steps = 1 / (scene.sources.longest_period().main * dt);
  return settle_precision(key, scene.domain.grid.precision, factor * float32_rounding * steps,
                          aim_of_advice);
}

Overview assess_traces(const DeckValue& deck, const Scene& scene, const Timing& timing,
                       double returned, const Advice& advice) {
  const Grid& grid = scene.domain.grid;
  const double dt = timing.clock.dt;
  const std::vector<Path> paths = longest_paths(scene, timing.duration);
  const double seconds = longest_seconds(paths);
  const double in_space = dispersion_error(scene, paths, grid.spacing, 0);
  const double in_time = stepping_error(scene, seconds, dt);
  const std::optional<Correction>& correction = timing.receivers.correction;
  const bool corrected = correction && (in_time > stepping_tolerance || correction->threshold < 0);
  const double left = corrected ? uncorrected_error(scene.sources, dt) : in_time;
  // The two errors have opposite signs, so a user's step may cancel the grid's.
  const double together =
      corrected ? in_space + left : dispersion_error(scene, paths, grid.spacing, dt);

  warn_of_coarse_grid(deck, scene, paths, std::min(in_space, together), advice);
  if (!scene.receivers.empty() && left > stepping_tolerance &&
      together > 1.5 * stepping_tolerance) {
    warn_of_long_step(deck, scene, timing, seconds, left);
  }
  const std::string measure = fmt::format("of a pulse after {:.3g} s", seconds);
  Overview overview{
      .points_per_wavelength = points_per_wavelength(scene),
      .errors = {
          {"space", in_space, measure},
          {"time", left,
           corrected ? fmt::format("of a trace, once corrected; fields keep {} after {:.3g} s",
                                   format_percent(in_time), seconds)
                     : measure}}};
  if (returned > 0) {
    overview.errors.push_back({"layers", returned, "of the direct wave"});
  }
  return overview;
}

}  // namespace spillway::propagation
