#pragma once

#include "solvers/equation.hpp"

namespace spillway::conduction {

/// Steady conduction, div(k grad u) = 0, with u = 1 on the low face of an axis and 0 on the high.
std::unique_ptr<Equation> read_equation(const EquationInput& input);

}  // namespace spillway::conduction
