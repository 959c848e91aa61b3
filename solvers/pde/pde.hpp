#pragma once

#include "solvers/equation.hpp"

/// Equations that a deck types out, and that are compiled as the run starts.
namespace spillway::pde {

std::unique_ptr<Equation> read_equation(const EquationInput& input);

}  // namespace spillway::pde
