#pragma once

#include "solvers/maxwell/medium.hpp"
#include "solvers/propagation/geometry.hpp"

namespace spillway::maxwell {

using namespace propagation;

/// What a [[source]] has beside its points and wavelet.
struct Dipole {
  DeckValue table;
  bool magnetic;
  Triple<double> direction;  ///< A unit vector.
};

/// A conductor is a free face, since E along it is 0, and a magnetic wall is a rigid one.
struct Settings : Scene {
  Medium medium;
  std::vector<Dipole> dipoles;  ///< One for each [[source]].
  std::shared_ptr<const Geometry> geometry;

  /// The cell may lie beyond a face.
  Matter matter_at(Triple<Index> cell) const;
  /// The magnitude of the refractive index.
  double index_of(const Matter& matter, double frequency) const;
  /// Whether waves go so little way into it that it is a mirror, however coarse the grid is.
  bool is_opaque(const Matter& matter) const;
  double stable_step() const;

  double main_frequency = 0;
  double least_index = 0;  ///< At that frequency.
};

Settings read_settings(const EquationInput& input);

}  // namespace spillway::maxwell
