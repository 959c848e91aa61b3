#pragma once

#include <cmath>

#include "solvers/sections/image.hpp"
#include "solvers/sections/signal.hpp"

namespace spillway::heat {

struct Material {
  double conductivity;   ///< W/(m K)
  double heat_capacity;  ///< J/(m^3 K)
};

/// What a face applies for some time; see Face.
struct FaceValues {
  double temperature = 0;
  double film = HUGE_VAL;
  double flux = 0;
};

/// A face of the grid. With nothing set, it is insulated.
struct Face {
  bool periodic = false;
  std::optional<Signal> temperature;  ///< Of the surface or, with a film, of what lies beyond it.
  std::optional<Signal> film;         ///< The heat transfer coefficient, W/(m^2 K).
  std::optional<Signal> flux;         ///< Inwards, W/m^2.
  double resting_temperature = 0;     ///< Roughly the one that would heat nothing.
  double half_cell_resistance = 0;    ///< m^2 K/W
  /// Of a film that varies and the half cell, in series; and that times the temperature.
  std::optional<Signal> conductance;
  std::optional<Signal> drive;

  /// Whether it heats or cools.
  bool drives() const {
    return flux ? !flux->is_zero() : temperature && !(film && film->is_zero());
  }
  FaceValues over(const Clock& clock, Index number) const;
  std::vector<const Signal*> signals() const;
};

/// A heat problem as the deck states it, on the user's axes and in SI units.
struct Settings {
  Grid grid;
  std::vector<Material> materials;  ///< By label.
  std::optional<Image> image;       ///< None where one material fills the grid.
  InputField initial;
  InputField source;
  Signal source_history;
  std::vector<Face> faces;

  Triple<bool> periodic() const {
    return {faces[0].periodic, faces[2].periodic, faces[4].periodic};
  }

  bool conducts() const {
    return std::ranges::any_of(materials, [](const Material& one) { return one.conductivity > 0; });
  }
  /// Void is a material that does not conduct, beside one that does. It takes no heat and has no
  /// temperature. Where none conducts, each cell simply keeps the heat that its source gives it.
  bool is_void(std::size_t label) const { return materials[label].conductivity == 0 && conducts(); }
  bool has_void() const;
  bool has_source() const { return source.extremes().min != 0 || source.extremes().max != 0; }
  /// Those of the faces, and the source's history.
  std::vector<const Signal*> signals() const;
};

Settings read_settings(const DeckValue& deck, const EarlyCheck& check_early);

}  // namespace spillway::heat
