#include "solvers/wave/settings.hpp"

#include <fmt/core.h>

#include "solvers/sections/boundary.hpp"
#include "solvers/sections/grid_section.hpp"
#include "solvers/wave/differences.hpp"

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

Index read_thickness(const DeckValue& face, int radius) {
  constexpr Index thinnest = 8;
  constexpr Index thickest = 1000;
  const Index usual = radius == 1 ? 24 : 16;  // Coarse differences reflect more from a steep layer.
  return face.is_table() && face["thickness"] ? face["thickness"].integer(thinnest, thickest)
                                              : usual;
}

Domain read_domain(const DeckValue& deck, int radius) {
  const Triple<double> origin = grid_origin(deck);
  Domain domain{read_grid(deck["grid"], [&] { return shape_covering_velocity(deck); })};
  Grid& grid = domain.grid;
  grid.centring = Centring::node;
  grid.origin = origin;
  if (grid.cells() == 1) {
    deck["grid"]["shape"].refuse("a wave needs more than one node; make the grid larger");
  }
  const std::vector<FaceEntry> entries = read_boundary(
      deck["boundary"], {{"absorbing", {"thickness"}}, {"free", {}}, {"rigid", {}}}, grid);
  for (int number = 0; number < face_count; ++number) {
    const FaceEntry& entry = entries[number];
    const int axis = number / 2;
    if (!grid.spans(axis)) {
      continue;
    }
    Face& face = domain.faces[number];
    face.kind = static_cast<Face::Kind>(entry.kind);
    if (face.kind == Face::absorbing) {
      face.thickness = read_thickness(entry.table, radius);
    } else if (face.kind == Face::free && grid.shape[axis] <= radius) {
      entry.table.refuse(
          fmt::format("a free surface needs {} nodes along {} at this order; add some", radius + 1,
                      axis_names[axis]));
    }
  }
  check_size_limits(deck["grid"]["shape"], domain.shape());
  return domain;
}

void warn_of_coarse_grid(const DeckValue& spacing, const Settings& settings) {
  const Grid& grid = settings.domain.grid;
  const double frequency = settings.sources.highest_frequency();
  const double wavelength = settings.velocity.slowest() / frequency;
  const double needed = differences_of(settings.radius).least_points_per_wavelength;
  double coarsest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    coarsest = std::max(coarsest, grid.spans(axis) ? grid.spacing[axis] : 0);
  }
  if (wavelength / coarsest < needed) {
    spacing.warn(fmt::format(
        "only {:.2g} points per wavelength at {:.4g} Hz and {:.4g} m/s, and order {} needs {}, so "
        "pulses will smear; use a spacing of {:.3g} m or less, or a lower frequency",
        wavelength / coarsest, frequency, settings.velocity.slowest(), 2 * settings.radius, needed,
        0.995 * wavelength / needed));
  }
}

}  // namespace

Settings read_settings(const DeckValue& deck, Ranks& ranks) {
  const DeckValue wave = deck["wave"].allow_only({"velocity", "order", "peak_pressure"});
  const int radius = read_radius(wave["order"]);
  const Domain domain = read_domain(deck, radius);
  Settings settings{radius, domain, read_sources(deck["source"], domain),
                    Velocity(wave["velocity"], domain, ranks),
                    wave["peak_pressure"] && wave["peak_pressure"].boolean()};
  warn_of_coarse_grid(deck["grid"]["spacing"], settings);
  return settings;
}

}  // namespace spillway::wave
