#pragma once

#include "solvers/equation.hpp"

namespace spillway::elastic {

/// Elastic waves in solids, with fluids and voids beside them.
std::unique_ptr<Equation> read_equation(const EquationInput& input);

}  // namespace spillway::elastic
