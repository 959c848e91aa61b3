#include "solvers/wave/source_stage.hpp"

#include "solvers/propagation/injection.hpp"
#include "solvers/wave/interpolation.hpp"

namespace spillway::wave {

Stage source_stage(Equation& equation, const Settings& settings, const Levels& levels) {
  const Domain& domain = settings.domain;
  const std::vector<SourcePoint>& points = settings.sources.points;
  const double of_a_point = domain.density_of(domain.unit_length() * domain.unit_length());
  const auto fluids_at = [&](const auto& things, auto position) {
    Positions positions(things.size());
    std::ranges::transform(things, positions.begin(), position);
    return settings.medium.fluids.at(domain.grid, positions);
  };
  // The stage multiplies by the density of each node that a source reaches.
  const auto lightness = [&](const Fluid& fluid) {
    return settings.ranges.density.low / fluid.density;
  };
  const std::vector<Fluid> at_points =
      levels.density ? fluids_at(points, &SourcePoint::position) : std::vector<Fluid>{};

  Injection injection(equation, {levels.next});
  for (Index point = 0; point < std::ssize(points); ++point) {
    if (!points[point].is_spread) {
      injection.add(point, points[point].row, 0,
                    node_weights(domain, points[point].position, Transducer::source),
                    of_a_point * (levels.density ? lightness(at_points[point]) : 1));
      continue;
    }
    // A sheet of points whose strength is 2 p' / c sends a plane wave p each way.
    const Radiator& radiator = settings.radiators.at(point);
    const std::vector<Radiator::Patch> patches = radiator.patches(domain.grid);
    const std::vector<Fluid> around = fluids_at(patches, &Radiator::Patch::position);
    injection.add_surface(point, std::ssize(patches), [&](Index i) {
      const PowerLaw& law = around[i].law;
      const double speed =
          settings.relaxation ? law.at(settings.relaxation->band().anchor).velocity : law.velocity;
      return Injection::Patch{
          node_weights(domain, patches[i].position, Transducer::source),
          of_a_point * lightness(around[i]) * patches[i].area * 2 * radiator.pressure / speed};
    });
  }
  const auto strength = [&sources = settings.sources, dt = equation.clock.dt](Index point,
                                                                              Index step) {
    const auto at = [&](double steps) {
      return sources.strength(point, (static_cast<double>(step) + steps) * dt);
    };
    // These differences add up to the wavelet itself, so that no pressure is left behind.
    return sources.points[point].is_spread ? (at(0.5) - (step > 0 ? at(-0.5) : 0)) / dt : at(0);
  };
  std::vector factors{levels.medium};
  if (levels.density) {
    factors.push_back(*levels.density);
  }
  return injection.stage(std::ssize(points), strength, factors);
}

Positions drawn_sources(const Settings& settings) {
  constexpr double marks_in_all = 40;
  Positions positions = settings.sources.live_positions();
  positions.resize(positions.size() - (settings.initial ? 1 : 0));
  for (const auto& [point, radiator] : settings.radiators) {
    Grid coarse = settings.domain.grid;
    coarse.spacing.fill(std::max(
        radiator.outer_arc * std::sqrt(settings.radiators.size()) / std::sqrt(marks_in_all),
        coarse.spacing[0]));
    for (const Radiator::Patch& patch : radiator.patches(coarse)) {
      positions.push_back(patch.position);
    }
  }
  return positions;
}

}  // namespace spillway::wave
