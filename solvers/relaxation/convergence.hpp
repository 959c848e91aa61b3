#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/range.hpp"

namespace spillway::relaxation {

/// One iteration adds `stretch` times a Jacobi sweep's change, and `momentum` times the last one's.
struct Acceleration {
  double stretch;
  double momentum;
};

/// What the grid showed at a check.
struct Check {
  Index iteration = 0;   ///< In this phase; 0 before the first check.
  double answer = 0;     ///< One number that sums up the solution.
  double imbalance = 1;  ///< How far the fluxes are from balancing, relative.
  double change = 1;     ///< In the answer since the check before, relative.
  double residual = 0;
};

/// One solve's way to its answer. It depends on nothing but the checks, which fall at fixed counts.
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
  /// Takes a check whose `change` is not yet set, and measures that against `scale`. It is at least
  /// the `drift`.
  void observe(Check check, double scale, double drift = 0);
  /// Hears that the slowest part of the error has changed its sign by a check. A problem that is
  /// not linear may have stiffened since `lowest` was found, and would then swing for ever.
  void note_swing(const Check& check);
  bool meets(double tolerance) const {
    return scheduled.imbalance <= tolerance && scheduled.change <= tolerance;
  }

 private:
  void adapt(const Check& check);
  void restart(const Check& check, double new_lowest);
};

void to_json(nlohmann::json& json, const Convergence& convergence);
void from_json(const nlohmann::json& json, Convergence& convergence);

}  // namespace spillway::relaxation
