#pragma once

#include "solvers/sections/signal.hpp"

namespace spillway::heat {

/// A number, or a formula in the temperature T.
struct Property {
  DeckValue key;
  Expression formula;

  bool varies() const { return formula.uses(0); }
  double at(double temperature) const { return formula.at({temperature}); }
};

struct Melting {
  double latent_heat;  ///< J/m^3
  double solidus;
  double liquidus;
};

/// How a material conducts and holds heat.
struct MaterialLaws {
  DeckValue table;
  std::vector<Property> conductivity;  ///< Along each of the user's axes.
  Property heat_capacity;
  std::optional<Melting> melting;

  bool conducts() const;
  bool varies() const;
  /// Whether two numbers describe it.
  bool is_plain() const;
};

/// A steady deck needs no heat capacities, and has no use for latent heat. Void needs neither.
std::vector<MaterialLaws> read_material_laws(const std::vector<DeckValue>& tables, bool steady);

/// The resistance of each [[contact]] in m^2 K/W, as [label][other label]; none if there are none.
std::vector<double> read_contacts(const DeckValue& list,
                                  const std::vector<MaterialLaws>& materials);

}  // namespace spillway::heat
