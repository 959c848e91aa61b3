#pragma once

#include "solvers/pde/ghosts.hpp"
#include "solvers/pde/system.hpp"

namespace spillway::pde {

/// The closure that keeps a difference's order and is stable, or the best that a short axis allows.
Closure<double> closure_for(Condition::Given given, Kind difference, int axis,
                            const Discretisation& scheme);

/// For `continued_if_smooth`.
Closure<double> coefficient_closure(int axis, const Discretisation& scheme);

/// Every ghost is the datum.
Closure<double> datum_closure();

/// The most by which closures raise the rate of the fastest mode, for a second difference or for a
/// first difference of a first.
double closure_stiffening(Kind difference, int order);

}  // namespace spillway::pde
