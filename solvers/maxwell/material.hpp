#pragma once

#include <complex>

#include "io/deck/deck.hpp"

namespace spillway::maxwell {

inline constexpr double light_speed = 299'792'458;
inline constexpr double vacuum_permeability = 1.25663706212e-6;
inline constexpr double vacuum_permittivity = 1 / (vacuum_permeability * light_speed * light_speed);

/// A term of the permittivity that depends on the frequency. Rates are in 1/s.
struct Pole {
  enum Kind : std::size_t { debye, drude, lorentz };
  static constexpr std::array<const char*, 3> kind_names{"debye", "drude", "lorentz"};

  DeckValue table;
  Kind kind;
  double strength;       ///< For Drude's, the square of the angular plasma frequency.
  double damping;        ///< For Debye's, 1 / its time.
  double resonance = 0;  ///< Lorentz's angular frequency.

  std::complex<double> susceptibility(double omega) const;
  /// The greatest of its rates.
  double speed() const;
};

/// What a cell holds. Permittivity and permeability are relative.
struct Matter {
  double permittivity = 1;  ///< At high frequency; infinite in a perfect conductor.
  double conductivity = 0;
  double permeability = 1;
  int label = 0;  ///< Of the material whose poles it has.

  bool is_perfect_conductor() const { return std::isinf(permittivity); }
};

/// One of the three numbers of Matter, as a deck gives it.
struct Property {
  /// Positions among the `properties`.
  enum Number : std::size_t { permittivity, conductivity, permeability };
  static constexpr double most = 1e20;

  const char* key;
  double Matter::*member;
  double least;
  const char* cure;  ///< For a value below that.

  bool is_relative() const { return least > 0; }
};

inline constexpr std::array<Property, 3> properties{
    {{"permittivity", &Matter::permittivity, 0.01,
      "it is relative to vacuum and at high frequency, so usually 1 or more; for a metal or a "
      "plasma, give conductivity or a drude pole"},
     {"conductivity", &Matter::conductivity, 0, "give 0 or more, in S/m"},
     {"permeability", &Matter::permeability, 0.01,
      "it is relative to vacuum, so usually 1 or more"}}};

struct Material {
  DeckValue table;
  Matter matter;
  std::vector<Pole> poles;
};

/// With `has_fields`, it leaves the properties that are not numbers as they are in vacuum.
Material read_material(const DeckValue& table, int label, bool has_fields);

/// Refuses a value above the `most`, so that products of a few stay within float32's range.
double bounded(const DeckValue& key, double value, double most);

/// Refuses the least value that a key gives, or warns if waves would outrun light.
void check_least(const DeckValue& key, const Property& property, double least);

}  // namespace spillway::maxwell
