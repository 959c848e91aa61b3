#pragma once

#include "solvers/heat/face.hpp"
#include "solvers/heat/material_laws.hpp"
#include "solvers/heat/perfusion.hpp"
#include "solvers/heat/sources.hpp"

namespace spillway::heat {

/// Two numbers for a material. Where its laws say more, these are its best axis as it starts.
struct Material {
  double conductivity;   ///< W/(m K)
  double heat_capacity;  ///< J/(m^3 K)
};

enum class Method { euler, rkl, steady };

/// A heat problem as the deck states it, on the user's axes and in SI units.
struct Settings {
  Grid grid;
  Method method;
  std::vector<Material> materials;  ///< By label, as are the next two.
  std::vector<MaterialLaws> laws;
  std::vector<Census> starts;  ///< Of the field that each takes its initial temperature from.
  std::optional<Image> image;  ///< None where one material fills the grid.
  InputField initial;
  Sources sources;
  std::vector<Face> faces;       ///< The grid's, and then the exposed ones.
  std::vector<double> contacts;  ///< See `read_contacts`.
  std::optional<double> absolute_zero;
  bool wants_balance;
  std::optional<Perfusion> perfusion;
  double dose_step = HUGE_VAL;  ///< The longest that a dose allows.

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
  /// The labels of the matter that fills any cell.
  std::vector<int> solids() const;
  /// A bit for each stored face of the grid that heats or cools.
  unsigned driven_faces(const Layout& layout) const;
  double contact(std::size_t one, std::size_t other) const {
    return contacts.empty() ? 0 : contacts[one * materials.size() + other];
  }

  /// The most that blood takes from a material for each degree, in W/(m^3 K).
  double blood_conductance(std::size_t label) const {
    return perfusion && !is_void(label) ? perfusion->most_conductance(label) : 0;
  }

  /// Whether the tuned kernels can step it: Euler's method, and nothing but the two numbers of each
  /// material, plain faces of the grid and a source field.
  bool is_plain() const;
  /// Those of the faces and the sources.
  std::vector<const Signal*> signals() const;
  std::vector<const Pattern*> patterns() const;
};

Settings read_settings(const DeckValue& deck, const EarlyCheck& check_early);

}  // namespace spillway::heat
