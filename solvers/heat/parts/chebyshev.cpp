#include "solvers/heat/parts/chebyshev.hpp"

#include <cmath>
#include <numbers>

namespace spillway::heat {
namespace {

using multigrid::highest_eigenvalue;

double log_cosh(double x) {
  return x + std::log((1 + std::exp(-2 * x)) / 2);
}

}  // namespace

Chebyshev Chebyshev::starting(Index length, double open_eigenvalue) {
  constexpr double usual_tortuosity = 2;
  return {.interval = std::max<Index>(length / 5, 16),
          .lowest = std::min(open_eigenvalue / usual_tortuosity, 0.25)};
}

Index Chebyshev::next_check(Index iteration) const {
  constexpr Index checks_before_thinning = 16;
  return round_up(iteration + 1, thinned(interval, iteration, checks_before_thinning));
}

multigrid::Acceleration Chebyshev::acceleration(Index iteration) const {
  return multigrid::chebyshev_acceleration(lowest, iteration - cycle_start);
}

void Chebyshev::restart(const Check& check, double new_lowest) {
  constexpr double floor = 1e-18;
  lowest = std::max(new_lowest, floor);
  cycle_start = check.iteration;
  cycle_residual = check.residual;
}

void Chebyshev::note_swing(const Check& check) {
  // An eigenvalue that lies well within a cycle's range turns by this angle in each iteration.
  const double angle = std::numbers::pi / 2 / static_cast<double>(check.iteration - cycle_start);
  const double eigenvalue = highest_eigenvalue * angle * angle / 4;
  if (check.iteration > cycle_start && eigenvalue > 4 * lowest) {
    restart(check, eigenvalue);
  }
}

void Chebyshev::adapt(const Check& check) {
  constexpr double enough = 0.7;   // Of the promised rate; a new cycle takes time to gather speed.
  constexpr double caution = 0.7;  // Estimates come from above.
  if (cycle_residual == 0) {
    restart(check, lowest);
    return;
  }
  const auto done = static_cast<double>(check.iteration - cycle_start);
  const double promised = log_cosh(-done * std::log(multigrid::chebyshev_decay(lowest)));
  const double achieved = std::log(cycle_residual / check.residual);
  if (achieved >= enough * promised || achieved <= 0 || promised < 1) {
    return;
  }
  // Solves T(x) = exp(promised - achieved), where T is the cycle's Chebyshev polynomial.
  const double excess = promised - achieved;
  const double angle = (excess + std::log(1 + std::sqrt(1 - std::exp(-2 * excess)))) / done;
  const double half = std::sinh(angle / 2);
  restart(check, caution * (lowest - (highest_eigenvalue - lowest) * half * half));
}

}  // namespace spillway::heat
