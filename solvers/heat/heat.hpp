#pragma once

#include "solvers/equation.hpp"

namespace spillway::heat {

/// Transient conduction, C dT/dt = div(k grad T) + q.
std::unique_ptr<Equation> read_equation(const EquationInput& input);

}  // namespace spillway::heat
