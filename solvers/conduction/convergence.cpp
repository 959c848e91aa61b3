#include "solvers/conduction/convergence.hpp"

#include <cmath>

namespace spillway::conduction {
namespace {

constexpr double highest = 2;  // Gershgorin's bound, which closed pores reach.

/// A cycle's error falls by about this factor in each iteration.
double decay(double lowest) {
  const double root = std::sqrt(lowest / highest);
  return (1 - root) / (1 + root);
}

/// By products alone, which give every machine the same bits.
double power(double base, Index exponent) {
  double result = 1;
  for (; exponent > 0; exponent /= 2, base *= base) {
    result *= exponent % 2 == 1 ? base : 1;
  }
  return result;
}

double log_cosh(double x) {
  return x + std::log((1 + std::exp(-2 * x)) / 2);
}

}  // namespace

Convergence Convergence::starting(Index length, double open_eigenvalue) {
  constexpr double usual_tortuosity = 2;
  return {.interval = std::max<Index>(length / 5, 16),
          .lowest = std::min(open_eigenvalue / usual_tortuosity, 0.25)};
}

Index Convergence::next_check(Index iteration) const {
  constexpr Index checks_before_thinning = 16;
  return round_up(iteration + 1, thinned(interval, iteration, checks_before_thinning));
}

Acceleration Convergence::acceleration(Index iteration) const {
  const Index done = iteration - cycle_start;
  const double q = decay(lowest);
  const double faded = power(q, 2 * done);
  const double weight = done == 0 ? 1 : (1 + q * q) * (1 + faded) / (1 + faded * q * q);
  return {weight * 2 / (lowest + highest), weight - 1};
}

void Convergence::observe(Check check) {
  check.change = std::abs(check.conductivity - scheduled.conductivity) / check.conductivity;
  latest = check;
  if (on_schedule(check.iteration)) {
    scheduled = check;
    adapt(check);
  }
}

void Convergence::adapt(const Check& check) {
  constexpr double floor = 1e-18;
  constexpr double enough = 0.7;   // Of the promised rate; a new cycle takes time to gather speed.
  constexpr double caution = 0.7;  // Estimates come from above.
  const auto restart = [&](double new_lowest) {
    lowest = std::max(new_lowest, floor);
    cycle_start = check.iteration;
    cycle_residual = check.residual;
  };
  if (cycle_residual == 0) {
    restart(lowest);
    return;
  }
  const auto done = static_cast<double>(check.iteration - cycle_start);
  const double promised = log_cosh(-done * std::log(decay(lowest)));
  const double achieved = std::log(cycle_residual / check.residual);
  if (achieved >= enough * promised || achieved <= 0 || promised < 1) {
    return;
  }
  // Solves T(x) = exp(promised - achieved), where T is the cycle's Chebyshev polynomial.
  const double excess = promised - achieved;
  const double angle = (excess + std::log(1 + std::sqrt(1 - std::exp(-2 * excess)))) / done;
  const double half = std::sinh(angle / 2);
  restart(caution * (lowest - (highest - lowest) * half * half));
}

}  // namespace spillway::conduction
