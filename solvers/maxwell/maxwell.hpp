#pragma once

#include "solvers/equation.hpp"

namespace spillway::maxwell {

/// Maxwell's equations on Yee's grid, from a deck's [maxwell].
std::unique_ptr<Equation> read_equation(const EquationInput& input);

}  // namespace spillway::maxwell
