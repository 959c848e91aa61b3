#pragma once

#include "solvers/heat/surface_law.hpp"
#include "solvers/sections/pattern.hpp"

namespace spillway::heat {

/// The members of FaceValues that a deck gives, in order.
inline constexpr std::array face_terms{&FaceValues::temperature, &FaceValues::film,
                                       &FaceValues::flux, &FaceValues::emissivity};

/// A face of the grid, or all the faces between matter and void. With nothing set, it is insulated.
struct Face {
  bool periodic = false;
  std::optional<Drive>
      temperature;            ///< Of the surface or, unless that is fixed, of what lies beyond it.
  std::optional<Drive> film;  ///< The heat transfer coefficient, W/(m^2 K).
  std::optional<Drive> flux;  ///< Inwards, W/m^2.
  std::optional<Drive> emissivity;
  double resting_temperature = 0;   ///< Roughly the one that would heat nothing.
  double half_cell_resistance = 0;  ///< m^2 K/W
  /// Of a film that varies and the half cell, in series; and that times the temperature.
  std::optional<Signal> conductance;
  std::optional<Signal> film_drive;

  /// One cell's faces may see different surroundings, so an ambient that varies in space is
  /// averaged as a product with the film's pattern, and its fourth power as one with the
  /// emissivity's.
  std::shared_ptr<const Pattern> weighted_temperature;
  std::shared_ptr<const Pattern> irradiation;

  /// Those whose means the run takes; null for one that it lacks.
  std::array<const Pattern*, face_patterns> patterns() const;
  void weigh_ambient(const Grid& grid, std::optional<int> number, double absolute_zero);
  /// In the order of `face_terms`; null for one that it lacks.
  std::array<const Drive*, 4> terms() const;
  bool is_fixed() const { return temperature && !film && !emissivity; }
  /// Whether heat can leave by it, as the part gets warmer.
  bool is_outlet() const { return is_fixed() || emissivity || (film && !film->signal.is_zero()); }
  /// Whether it heats or cools.
  bool drives() const { return is_outlet() || (flux && !flux->signal.is_zero()); }
  /// Whether it is of one kind, and the same all over.
  bool is_plain() const;

  /// Sets what its values over a step need to know of the cells behind it.
  void connect(double conductivity, double spacing);
  /// Whether that needs their true conductivity.
  bool has_varying_film() const;
  /// Those of its signals, for one of Euler's steps.
  FaceValues over(const Clock& clock, Index number) const;
};

/// The grid's six faces, and then the exposed ones.
std::vector<Face> read_faces(const DeckValue& section, const Grid& grid);

std::string_view surface_name(int number);

}  // namespace spillway::heat
