#pragma once

#include "core/index.hpp"

// A cycle's sweeps make a Chebyshev polynomial in Jacobi's. It leaves 1.5% of each error whose
// eigenvalue lies from `least_damped` to 2. The aggregates see those that are smoother.
namespace spillway::multigrid {

inline constexpr Index cycle_sweeps = 32;
inline constexpr Index likely_sweeps = 14 * cycle_sweeps;  ///< Of a whole solve.
inline constexpr double least_damped = 0.0116;
inline constexpr double highest_eigenvalue = 2;  ///< Gershgorin's bound.

/// One iteration adds `stretch` times a Jacobi sweep's change, and `momentum` times the last one's.
struct Acceleration {
  double stretch;
  double momentum;
};

/// For the sweep after so many of a polynomial that damps eigenvalues from `lowest` to 2.
Acceleration chebyshev_acceleration(double lowest, Index done);

/// The factor by which that polynomial's error falls in each sweep, in the long run.
double chebyshev_decay(double lowest);

/// The cycle's polynomial as a product, which needs no momentum and so no second field. Until the
/// cycle ends, the error may be 150 times as large as it was.
double stretch_of_sweep(Index done);

}  // namespace spillway::multigrid
