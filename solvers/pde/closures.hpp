#pragma once

#include "solvers/pde/ghosts.hpp"
#include "solvers/pde/system.hpp"

namespace spillway::pde {

/// The highest order of closure that an axis is long enough for.
int highest_closure_order(int axis, const Discretisation& scheme);

/// For a difference's first operand. If the face `lets_out` a flow, an upwind difference takes no
/// notice of what is given there.
Closure<double> closure_for(Condition::Given given, Kind difference, int axis,
                            const Discretisation& scheme, int order, bool lets_out);

/// For `continued_if_smooth`.
Closure<double> coefficient_closure(int axis, const Discretisation& scheme);

/// Every ghost is the datum.
Closure<double> datum_closure();

/// The most by which closures raise the rate of the fastest mode, for a second difference or for a
/// first difference of a first.
double closure_stiffening(Kind difference, int order);

}  // namespace spillway::pde
