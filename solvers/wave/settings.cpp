#include "solvers/wave/settings.hpp"

#include <fmt/format.h>

#include "solvers/propagation/differences.hpp"
#include "solvers/propagation/faces.hpp"
#include "solvers/propagation/keys.hpp"
#include "solvers/propagation/timing.hpp"
#include "solvers/wave/gradient_checks.hpp"
#include "solvers/wave/initial.hpp"
#include "solvers/wave/keys.hpp"

namespace spillway::wave {
namespace {

int read_radius(const DeckValue& order) {
  if (!order) {
    return max_radius;
  }
  if (!order.is_number() || (order.number() != 2 && order.number() != 4 && order.number() != 8)) {
    order.expected("2, 4 or 8");
  }
  return static_cast<int>(order.number()) / 2;
}

Domain read_domain(const DeckValue& deck, int radius) {
  const Grid grid = read_node_grid(deck, medium_outline);
  const std::vector<FaceEntry> entries = read_boundary(deck["boundary"], boundary_keys(), grid);
  // Coarse differences reflect more from a steep layer.
  const Domain domain = domain_of(grid, entries, radius == 1 ? 24 : 16);
  for (int number = 0; number < face_count; ++number) {
    const int axis = number / 2;
    if (domain.faces[number].kind == Face::free && grid.shape[axis] <= radius) {
      entries[number].table.refuse(
          fmt::format("a free surface needs {} nodes along {} at this order; add some", radius + 1,
                      axis_names[axis]));
    }
  }
  check_size_limits(deck["grid"]["shape"], domain.stored().shape);
  return domain;
}

}  // namespace

double Settings::stable_step() const {
  const Differences differences = differences_of(radius);
  // A contrast of density can at most treble the third pair's part.
  const double stiffness =
      (differences.spectral_radius() + (is_dense() ? 8 * differences.second[2] : 0)) *
      (domain.axis_weight(0) + domain.axis_weight(1) + domain.axis_weight(2));
  return 2 * domain.unit_length() / (speeds.fastest * std::sqrt(stiffness));
}

Settings read_settings(const DeckValue& deck, Ranks& ranks, const EarlyCheck& check_early) {
  const DeckValue wave = deck["wave"].allow_only(section_keys());
  const int radius = read_radius(wave["order"]);
  const Domain domain = read_domain(deck, radius);
  const bool keeps_peak = wave["peak_pressure"] && wave["peak_pressure"].boolean();
  const auto before_long_census = [&] {
    check_recording_keys(deck);
    const Index arrays = keeps_peak ? 4 : 3;
    check_early(domain.grid, arrays * value_bytes(domain.grid.precision));
  };
  if (has_initial(deck) && (deck["survey"] || deck["gradient"])) {
    deck[deck["survey"] ? "survey" : "gradient"].refuse(
        "shots start from rest, but the deck has an initial pressure; remove one of the two");
  }
  const auto geometry = std::make_shared<const Geometry>(
      deck, domain.grid, source_rules(has_initial(deck)), receiver_keys());
  Scene scene{
      .radius = radius,
      .derivatives = 0,
      .layers = {.steepest = radius == 1 ? 0.9 : 1.75, .inner_alpha = 0.15, .alpha_fall = 0.8},
      .domain = domain};
  geometry->place(0, scene);
  Radiators radiators = read_radiators(deck["source"], scene.sources, domain.grid);
  const auto given = deck["gradient"]
                         ? std::make_shared<GivenTraces>(deck["gradient"], *geometry, domain.grid)
                         : nullptr;
  Medium medium = read_medium(deck, domain.grid, ranks, before_long_census);
  const MediumRanges ranges = check_medium(deck, medium, ranks);
  scene.speeds = medium.speeds;
  Settings settings{std::move(scene), std::move(medium), ranges};
  settings.geometry = geometry;
  settings.given = given;
  settings.radiators = std::move(radiators);
  settings.peak_pressure = keeps_peak;
  if (has_initial(deck)) {
    if (domain.grid.cells() > most_census_cells) {
      before_long_census();
    }
    settings.initial = read_initial(deck, settings.medium, settings);
  }
  // A surface sends its wavelet itself as a plane wave, where a plane of points sends its integral.
  settings.derivatives =
      std::ranges::any_of(settings.sources.live, &SourcePoint::is_spread) ? 1 : 0;
  settings.relaxation = fit_loss(wave, settings.medium, ranges, settings);
  if (given) {
    prepare_gradient(deck, *given, settings);
  }
  return settings;
}

}  // namespace spillway::wave
