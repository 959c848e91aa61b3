#pragma once

#include "solvers/sections/field.hpp"
#include "solvers/sections/signal.hpp"

namespace spillway::heat {

struct Material {
  double conductivity;   ///< W/(m K)
  double heat_capacity;  ///< J/(m^3 K)
};

/// A face of the grid. With nothing set, it is insulated.
struct Face {
  bool periodic = false;
  std::optional<Signal> temperature;  ///< Of the surface or, with a film, of what lies beyond it.
  std::optional<Signal> film;         ///< The heat transfer coefficient, W/(m^2 K).
  std::optional<Signal> flux;         ///< Inwards, W/m^2.
};

/// A heat problem as the deck states it, on the user's axes and in SI units.
struct Settings {
  Grid grid;
  std::vector<Material> materials;  ///< By label.
  std::optional<Field> labels;      ///< None where one material fills the grid.
  Field initial;
  Field source;
  Signal source_history;
  std::vector<Face> faces;

  Triple<bool> periodic() const {
    return {faces[0].periodic, faces[2].periodic, faces[4].periodic};
  }
};

Settings read_settings(const DeckValue& deck);

}  // namespace spillway::heat
