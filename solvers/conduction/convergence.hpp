#pragma once

#include "core/range.hpp"

namespace spillway::conduction {

/// One iteration adds `stretch` times a Jacobi sweep's change, and `momentum` times the last one's.
struct Acceleration {
  double stretch;
  double momentum;
};

/// What the grid showed at a check.
struct Check {
  Index iteration = 0;      ///< Along this axis; 0 before the first check.
  double conductivity = 0;  ///< From the dissipation, whose error is of second order.
  double imbalance = 1;     ///< The spread of that and of each cross-section's flux, relative.
  double change = 1;        ///< In the conductivity since the check before, relative.
  double residual = 0;
};

/// One axis' way to its answer. It depends on nothing but the checks, which fall at fixed counts.
///
/// A Chebyshev cycle damps the eigenvalues of a Jacobi sweep from `lowest` to 2 evenly. If the
/// residual falls more slowly than that, there is a lower one: its size follows from the shortfall,
/// and a new cycle begins (after Hageman and Young, Applied Iterative Methods, 1981).
struct Convergence {
  Index interval = 1;  ///< Between the first checks.
  double lowest = 1;
  Index cycle_start = 0;
  double cycle_residual = 0;  ///< At its start; 0 if that is not known.
  Check scheduled;            ///< The last on the schedule.
  Check latest;               ///< That, or one at the cap.

  /// For a sample that is `length` cells long, and whose open space has that least eigenvalue.
  static Convergence starting(Index length, double open_eigenvalue);

  Index next_check(Index iteration) const;
  bool on_schedule(Index iteration) const {
    return iteration > 0 && next_check(iteration - 1) == iteration;
  }
  Acceleration acceleration(Index iteration) const;
  /// Takes a check whose `change` is not yet set.
  void observe(Check check);
  bool meets(double tolerance) const {
    return scheduled.imbalance <= tolerance && scheduled.change <= tolerance;
  }

 private:
  void adapt(const Check& check);
};

}  // namespace spillway::conduction
