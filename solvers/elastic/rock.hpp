#pragma once

#include <cmath>

#include "solvers/propagation/node_values.hpp"

namespace spillway::elastic {

using namespace propagation;

enum class Matter : unsigned char { solid, liquid, gas, empty };

/// A fluid that is both lighter and slower than these is a gas.
inline constexpr double densest_gas = 50;
inline constexpr double fastest_gas = 1350;

/// The quality factor of what has no loss.
inline constexpr double lossless = 1e30;

/// What a node holds, at the reference frequency.
struct Rock {
  double vp = 0;
  double vs = 0;
  double density = 0;
  double qp = lossless;
  double qs = lossless;

  /// From five values, in that order.
  static Rock of(std::span<const double> values) {
    return {values[0], values[1], values[2], values[3], values[4]};
  }

  Matter matter() const {
    if (density == 0 || (vp == 0 && vs == 0)) {
      return Matter::empty;
    }
    const bool is_gas = density < densest_gas && vp < fastest_gas;
    return vs > 0 ? Matter::solid : (is_gas ? Matter::gas : Matter::liquid);
  }

  bool is_dense() const { return matter() <= Matter::liquid; }
  double mass() const { return matter() == Matter::empty ? 0 : density; }
  /// lambda + 2 mu, and mu.
  double stiffness() const { return density * vp * vp; }
  double rigidity() const { return density * vs * vs; }
  double bulk_modulus() const { return stiffness() - 4 * rigidity() / 3; }

  /// Of its slowest wave, which runs along a surface if the model `has_surfaces`.
  double slowest(bool has_surfaces) const {
    if (vs == 0 || !has_surfaces) {
      return vs == 0 ? vp : vs;
    }
    // This is Viktorov's fit to the speed of Rayleigh's wave.
    const double poisson = std::max(0.0, (vp * vp - 2 * vs * vs) / (2 * (vp * vp - vs * vs)));
    return vs * (0.87 + 1.12 * poisson) / (1 + poisson);
  }
};

using Rocks = NodeValues<Rock>;

}  // namespace spillway::elastic
