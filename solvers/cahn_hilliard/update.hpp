#pragma once

#include "kernels/tally.hpp"
#include "kernels/wired_star.hpp"

// Cells hold u, their difference from the concentration midway between the wells.
namespace spillway::cahn_hilliard {

/// f = barrier (u^2 - half_gap^2)^2
template <class Real>
struct DoubleWell {
  Real barrier;
  Real half_gap;

  SPILLWAY_PORTABLE Real excess(Real u) const { return (u - half_gap) * (u + half_gap); }
  SPILLWAY_PORTABLE Real energy(Real u) const { return barrier * excess(u) * excess(u); }
  SPILLWAY_PORTABLE Real slope(Real u) const { return 4 * barrier * u * excess(u); }
  SPILLWAY_PORTABLE Real curvature(Real u) const { return 4 * barrier * (excess(u) + 2 * u * u); }
};

/// What one cell gains across a face, its neighbour loses exactly; a mirror passes nothing.
template <class Real>
SPILLWAY_PORTABLE Real laplacian(const Star<Real, 1>& star, const Triple<Real>& weights) {
  Real sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    sum = std::fma(weights[axis],
                   (star.above[axis][0] - star.centre) - (star.centre - star.below[axis][0]), sum);
  }
  return sum;
}

/// The first stage of a step: the chemical potential, from u.
template <class RealType>
struct Potential {
  using Real = RealType;
  static constexpr int radius = 1;
  static constexpr bool labelled = false;
  static constexpr int inputs = 0;

  DoubleWell<Real> well;
  Triple<Real> weights;  ///< kappa / h^2

  SPILLWAY_PORTABLE Real operator()(const Point<Real, radius, inputs>& cell) const {
    return without_tiny(well.slope(cell.value.centre) - laplacian(cell.value, weights));
  }
};

/// The second: a forward Euler step of u, from the chemical potential.
template <class RealType>
struct Diffusion {
  using Real = RealType;
  static constexpr int radius = 1;
  static constexpr bool labelled = false;
  static constexpr int inputs = 1;  ///< u

  Triple<Real> weights;  ///< dt M / h^2

  SPILLWAY_PORTABLE Real operator()(const Point<Real, radius, inputs>& cell) const {
    return without_tiny(cell.input[0] + laplacian(cell.value, weights));
  }
};

/// Its slots are u and the chemical potential.
template <class Real>
using WiredStep = Chain<WiredStar<Potential<Real>, From<0>, To<1>>,
                        WiredStar<Diffusion<Real>, From<1, 0>, To<0>>>;

/// A cell's u, and its free energy per volume with that of its three high faces.
template <class RealType>
struct Measure {
  using Real = RealType;
  static constexpr int radius = 1;
  static constexpr bool labelled = false;
  static constexpr int inputs = 0;

  DoubleWell<double> well;
  Triple<double> weights;  ///< kappa / (2 h^2)

  SPILLWAY_PORTABLE Terms operator()(const Point<Real, radius, inputs>& cell) const {
    const double u = cell.value.centre;
    double energy = well.energy(u);
    for (int axis = 0; axis < 3; ++axis) {
      const double rise = cell.value.above[axis][0] - u;
      energy += weights[axis] * rise * rise;
    }
    return {u, energy};
  }
};

}  // namespace spillway::cahn_hilliard
