#pragma once

#include "solvers/multigrid/smoother.hpp"
#include "solvers/scheme/check.hpp"

namespace spillway::heat {

/// The way to a steady state that is not linear. It depends on nothing but the checks, which fall
/// at fixed counts.
///
/// A Chebyshev cycle damps the eigenvalues of a Jacobi sweep from `lowest` to 2 evenly. If the
/// residual falls more slowly than that, there is a lower one: its size follows from the shortfall,
/// and a new cycle begins (after Hageman and Young, Applied Iterative Methods, 1981).
struct Chebyshev {
  Index interval = 1;  ///< Between the first checks.
  double lowest = 1;
  Index cycle_start = 0;
  double cycle_residual = 0;  ///< At its start; 0 if that is not known.

  /// For a sample that is `length` cells long, and whose open space has that least eigenvalue.
  static Chebyshev starting(Index length, double open_eigenvalue);

  Index next_check(Index iteration) const;
  bool on_schedule(Index iteration) const {
    return iteration > 0 && next_check(iteration - 1) == iteration;
  }
  multigrid::Acceleration acceleration(Index iteration) const;
  /// Takes a check that is on the schedule.
  void adapt(const Check& check);
  /// Hears that the slowest part of the error has changed its sign by a check. A problem that is
  /// not linear may have stiffened since `lowest` was found, and would then swing for ever.
  void note_swing(const Check& check);

 private:
  void restart(const Check& check, double new_lowest);
};

}  // namespace spillway::heat
