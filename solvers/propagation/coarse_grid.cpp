#include "solvers/propagation/coarse_grid.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "solvers/propagation/differences.hpp"
#include "solvers/propagation/nearby_sources.hpp"

namespace spillway::propagation {
namespace {

double shortest_wavelength(const Scene& scene) {
  return scene.speeds.slowest / scene.sources.widest_band().highest;
}

}  // namespace

double points_per_wavelength(const Scene& scene) {
  return shortest_wavelength(scene) / scene.domain.coarsest_spacing();
}

void warn_of_coarse_grid(const DeckValue& deck, const Scene& scene, const std::vector<Path>& paths,
                         double error, const Advice& advice) {
  const Grid& grid = scene.domain.grid;
  const double needed = differences_of(scene.effective_radius()).least_points_per_wavelength;
  const double points = points_per_wavelength(scene);
  if (points >= needed && error <= worth_a_warning) {
    return;
  }
  const auto error_at = [&](double spacing) {
    Triple<double> finer = grid.spacing;
    for (double& own : finer) {
      own = std::min(own, spacing);
    }
    return dispersion_error(scene, paths, finer, 0);
  };
  double spacing = std::min(scene.domain.coarsest_spacing(), shortest_wavelength(scene) / needed);
  for (int tries = 0; tries < 200 && error_at(spacing) > aim_of_advice; ++tries) {
    spacing *= 0.95;
  }
  const std::string finding =
      error > worth_a_warning
          ? fmt::format(
                "so dispersion over paths of up to {:.3g} s will put traces out by about {}",
                longest_seconds(paths), format_percent(error))
          : fmt::format("and {} needs {}, so pulses will smear where waves are that slow",
                        scene.surface_radius < scene.radius
                            ? "a surface wave"
                            : fmt::format("order {}", 2 * scene.radius),
                        needed);
  const int digits = fmt::format("{:.2g}", points) == fmt::format("{:.2g}", needed) ? 4 : 2;
  deck["grid"]["spacing"].warn(fmt::format(
      "only {:.{}g} points per wavelength at {:.4g} Hz and {:.4g} m/s, {}; {}", points, digits,
      scene.sources.widest_band().highest, scene.speeds.slowest, finding, advice(spacing)));
}

void warn_of_receivers_within(const DeckValue& deck, const Scene& scene, double cells) {
  const NearbySources nearby(scene, cells - 1e-6);
  const auto is_near = [&](const Triple<double>& point) { return !nearby.around(point).empty(); };
  const auto first = std::ranges::find_if(scene.receivers, is_near);
  if (first != scene.receivers.end()) {
    deck["receivers"].warn(fmt::format(
        "point {} lies within {} cells of a source, where the grid may put the near field out by "
        "5% or more; move it {:.4g} m away, or use a finer grid.spacing",
        first - scene.receivers.begin(), cells, cells * scene.domain.coarsest_spacing()));
  }
}

}  // namespace spillway::propagation
