#pragma once

#include "kernels/box.hpp"
#include "kernels/stencil.hpp"

namespace spillway::wave {

// Lengths are in units of the finest spacing h, so the medium is the array (c dt / h)^2.

/// Adds one pair of nodes to a second difference. A level field gives exactly 0 whatever the
/// weight's rounding; otherwise it could grow between rigid walls.
template <class Real>
SPILLWAY_PORTABLE Real add_pair(Real sum, Real weight, Real behind, Real centre, Real ahead) {
  return std::fma(weight, (behind + ahead) - 2 * centre, sum);
}

/// A leapfrog step, as if every face were rigid. See faces.hpp for the others.
template <class RealType, int Radius>
struct Update {
  using Real = RealType;
  static constexpr int radius = Radius;
  static constexpr bool labelled = false;
  static constexpr int inputs = 2;  ///< The level before, and the medium.

  Triple<std::array<Real, Radius>> weights;

  SPILLWAY_PORTABLE Real operator()(const Point<Real, radius, inputs>& node) const {
    const Real here = node.value.centre;
    Real laplacian = 0;
    SPILLWAY_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      SPILLWAY_UNROLL
      for (int i = 0; i < radius; ++i) {
        laplacian = add_pair(laplacian, weights[axis][i], node.value.below[axis][i], here,
                             node.value.above[axis][i]);
      }
    }
    return without_tiny(std::fma(node.input[1], laplacian, 2 * here - node.input[0]));
  }
};

/// A field that starts at rest moves half as far in its first step as leapfrog would take it.
template <class Real>
struct HalveStep {
  static constexpr int widest_strip = 1;

  Box box;
  Index pitch;
  PlaneRing<const Real> pressure;
  PlaneRing<Real> result;

  template <int Width>
  SPILLWAY_PORTABLE auto strip(int x, int y, int z) const {
    return [this, z, place = y * pitch + x](int /*lane*/) SPILLWAY_INLINE {
      Real& next = result.plane(z)[place];
      next = without_tiny((next + pressure.plane(z)[place]) / 2);
    };
  }
};

}  // namespace spillway::wave
