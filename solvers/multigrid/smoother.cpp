#include "solvers/multigrid/smoother.hpp"

#include <cmath>
#include <numbers>

#include "kernels/functions.hpp"

namespace spillway::multigrid {
namespace {

/// By products alone, which give every machine the same bits.
double whole_power(double base, Index exponent) {
  double result = 1;
  for (; exponent > 0; exponent /= 2, base *= base) {
    result *= exponent % 2 == 1 ? base : 1;
  }
  return result;
}

}  // namespace

double chebyshev_decay(double lowest) {
  const double root = std::sqrt(lowest / highest_eigenvalue);
  return (1 - root) / (1 + root);
}

Acceleration chebyshev_acceleration(double lowest, Index done) {
  const double q = chebyshev_decay(lowest);
  const double faded = whole_power(q, 2 * done);
  const double weight = done == 0 ? 1 : (1 + q * q) * (1 + faded) / (1 + faded * q * q);
  return {weight * 2 / (lowest + highest_eigenvalue), weight - 1};
}

double stretch_of_sweep(Index done) {
  // In Lebedev and Finogenov's order, no later sweeps magnify what one has rounded.
  Index root = 0;
  for (Index roots = 2; roots <= cycle_sweeps; roots *= 2) {
    root = done / (cycle_sweeps / roots) % 2 == 0 ? root : roots - 1 - root;
  }
  const double angle = std::numbers::pi * (static_cast<double>(root) + 0.5) / cycle_sweeps;
  return 2 / (highest_eigenvalue + least_damped -
              (highest_eigenvalue - least_damped) * portable::cos(angle));
}

}  // namespace spillway::multigrid
