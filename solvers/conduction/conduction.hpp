#pragma once

#include "solvers/equation.hpp"

namespace spillway::conduction {

/// Steady conduction, div(k grad u) = 0, with u falling by 1 along an axis.
std::unique_ptr<Equation> read_equation(const EquationInput& input);

}  // namespace spillway::conduction
