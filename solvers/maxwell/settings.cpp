#include "solvers/maxwell/settings.hpp"

#include "solvers/maxwell/keys.hpp"
#include "solvers/maxwell/speeds.hpp"
#include "solvers/propagation/faces.hpp"
#include "solvers/propagation/layer_choice.hpp"
#include "solvers/sections/grid_section.hpp"

namespace spillway::maxwell {
namespace {

Domain read_domain(const DeckValue& deck) {
  constexpr Index usual_thickness = 12;
  const Grid grid = read_grid(deck["grid"], [&] { return medium_outline(deck); });
  if (grid.cells() == 1) {
    deck["grid"]["shape"].refuse("a wave needs more than one cell; make the grid larger");
  }
  const Domain domain =
      domain_of(grid, read_boundary(deck["boundary"], boundary_keys(), grid), usual_thickness);
  check_size_limits(deck["grid"]["shape"], domain.stored().shape);
  return domain;
}

/// By default it is along the last axis of one cell, or else along z.
Triple<double> read_direction(const DeckValue& key, const Grid& grid) {
  Triple<double> direction{};
  if (!key || key.is_text()) {
    const std::size_t usual =
        !grid.spans(2) || grid.dimensions() == 3 ? 2 : (grid.spans(1) ? 0 : 1);
    direction[key ? key.choice(source_keys()["direction"]) : usual] = 1;
    return direction;
  }
  direction = key.triple([](const DeckValue& part) { return part.number(); });
  const double length = std::hypot(direction[0], direction[1], direction[2]);
  if (!std::isnormal(length)) {
    key.refuse("it points nowhere; give a direction such as [0, 0, 1]");
  }
  return {direction[0] / length, direction[1] / length, direction[2] / length};
}

Dipole read_dipole(const DeckValue& table, const Grid& grid) {
  Dipole dipole{table, table["type"] && table["type"].choice(source_keys()["type"]) == 1,
                read_direction(table["direction"], grid)};
  for (int axis = 0; axis < 3 && grid.dimensions() == 1; ++axis) {
    if (grid.spans(axis) && std::abs(dipole.direction[axis]) == 1) {
      table["direction"].warn("lies along a 1D grid, so it radiates nothing; turn it across");
    }
  }
  return dipole;
}

}  // namespace

Matter Settings::matter_at(Triple<Index> cell) const {
  for (int axis = 0; axis < 3; ++axis) {
    const Index count = domain.grid.shape[axis];
    if (domain.wraps(axis)) {
      cell[axis] = wrap(cell[axis], count);
    } else if (domain.reflects(2 * axis + (cell[axis] < 0 ? 0 : 1))) {
      cell[axis] = mirror(cell[axis], count);
    }
  }
  return medium.at(cell);
}

double Settings::index_of(const Matter& matter, double frequency) const {
  return std::sqrt(std::abs(medium.permittivity_of(matter, frequency)) * matter.permeability);
}

bool Settings::is_opaque(const Matter& matter) const {
  constexpr double reflects_all_but_two_percent = 100;
  return index_of(matter, main_frequency) > reflects_all_but_two_percent * least_index;
}

double Settings::stable_step() const {
  const double weights = domain.axis_weight(0) + domain.axis_weight(1) + domain.axis_weight(2);
  return domain.unit_length() / light_speed *
         std::sqrt(medium.least().permittivity * medium.least().permeability / weights);
}

Settings read_settings(const EquationInput& input) {
  const DeckValue& deck = input.deck;
  if (!deck["maxwell"].is_table()) {
    deck["maxwell"].expected("a section, [maxwell]");
  }
  deck["maxwell"].allow_only(material_keys());
  const Domain domain = read_domain(deck);
  const auto geometry = std::make_shared<const Geometry>(
      deck, domain.grid, SourceRules{source_keys()}, schema::receivers());
  Scene scene{.radius = 1, .derivatives = 1, .domain = domain};
  geometry->place(0, scene);
  std::vector<Dipole> dipoles;
  for (const DeckValue& table : deck["source"].list()) {
    dipoles.push_back(read_dipole(table, domain.grid));
  }

  read_sample_interval(deck["receivers"]);
  check_time_keys(deck["time"]);
  Medium medium(input, domain.grid);

  Settings settings{std::move(scene), std::move(medium), std::move(dipoles), geometry};
  if (settings.medium.least().is_perfect_conductor()) {
    deck["maxwell"].refuse("every cell is a perfect conductor; leave room for the waves");
  }
  find_speeds(settings);
  settings.layers = staggered_tuning(deck["boundary"], settings);
  return settings;
}

}  // namespace spillway::maxwell
