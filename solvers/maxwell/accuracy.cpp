#include "solvers/maxwell/accuracy.hpp"

#include <fmt/format.h>

#include "solvers/maxwell/surroundings.hpp"
#include "solvers/propagation/coarse_grid.hpp"
#include "solvers/sections/refinement.hpp"

namespace spillway::maxwell {
namespace {

/// A file with no spacing of its own would shrink with the grid's.
std::string advice_for(const DeckValue& deck, const Grid& grid, double spacing) {
  std::vector<std::string> keys;
  for (const Property& property : properties) {
    const DeckValue key = deck["maxwell"][property.key];
    if (key.is_table() && !key["spacing"]) {
      keys.push_back(fmt::format("{}.spacing = {}", key.key(), format_spacing(grid)));
    }
  }
  return refinement_advice(deck, grid, refined(grid, spacing), keys) +
         (deck["image"]["file"] ? "; the scan must then have as many voxels" : "");
}

void warn_of_buried_receivers(const DeckValue& deck, const Settings& settings) {
  if (!settings.medium.image()) {
    return;
  }
  const auto buried = std::ranges::count_if(settings.receivers, [&](const Triple<double>& point) {
    return Surroundings(settings, point).matter().is_perfect_conductor();
  });
  if (buried > 0) {
    deck["receivers"].warn(fmt::format(
        "{} of them lie inside a perfect conductor, where there is no field; move them out",
        buried));
  }
}

/// In 1D, and for a current along the missing axis in 2D, E always lies along a layer.
void warn_of_fields_across_layers(const Settings& settings) {
  const Grid& grid = settings.domain.grid;
  const auto sends_across = [&](const Dipole& dipole) {
    return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
      return dipole.direction[axis] != 0 && grid.spans(axis) != dipole.magnetic;
    });
  };
  if (const std::optional<DeckValue>& layer = settings.medium.thin_layer();
      layer && (grid.dimensions() == 3 ||
                (grid.dimensions() == 2 && std::ranges::any_of(settings.dipoles, sends_across)))) {
    layer->warn(
        "it is averaged into the cells, which keeps its echo where E lies along it; where E "
        "crosses it, the echo may be out by the ratio of the permittivities, so for that use a "
        "grid.spacing that resolves it");
  }
}

FieldRange range_of(const Medium& medium, const Property& property) {
  FieldRange range{property.key, property.is_relative() ? "" : "S/m",
                   medium.least().*property.member, medium.least().*property.member};
  for (const Matter& matter : medium.extremes()) {
    if (!matter.is_perfect_conductor()) {
      range.max = std::max(range.max, matter.*property.member);
    }
  }
  return range;
}

}  // namespace

Overview assess_accuracy(const DeckValue& deck, const Settings& settings, const Clock& clock,
                         double returned) {
  const Grid& grid = settings.domain.grid;
  const std::vector<Path> paths =
      longest_paths(settings, settings.sources.duration_until(clock.end));
  // The step's error always cancels some of the grid's, so it is best left in the traces.
  const double error = dispersion_error(settings, paths, grid.spacing, clock.dt);
  warn_of_coarse_grid(deck, settings, paths, error,
                      [&](double spacing) { return advice_for(deck, grid, spacing); });
  // On Yee's grid, a dipole's near field is out by up to 2.5 (h / r)^2 in 3D, and by less in 2D. In
  // 1D, only the cells over which it is spread are wrong.
  constexpr std::array<double, 3> too_near{2, 5, 7};
  warn_of_receivers_within(deck, settings, too_near[grid.dimensions() - 1]);
  warn_of_buried_receivers(deck, settings);
  warn_of_fields_across_layers(settings);

  Overview overview{.points_per_wavelength = points_per_wavelength(settings),
                    .errors = {{"space", error,
                                fmt::format("of a pulse after {:.3g} s", longest_seconds(paths))}}};
  for (const Property& property : properties) {
    overview.fields.push_back(range_of(settings.medium, property));
  }
  if (returned > 0) {
    overview.errors.push_back({"layers", returned, "of the direct wave"});
  }
  return overview;
}

}  // namespace spillway::maxwell
