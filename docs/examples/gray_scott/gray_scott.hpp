#pragma once

#include "solvers/equation.hpp"

namespace spillway::gray_scott {

Keys deck_sections();

/// Two chemicals that diffuse and react, in a periodic box of cubic cells.
std::unique_ptr<Equation> read_equation(const EquationInput& input);

}  // namespace spillway::gray_scott
