#pragma once

#include "solvers/equation.hpp"

namespace spillway::cahn_hilliard {

/// Phase separation, dc/dt = M laplace(f'(c) - kappa laplace(c)).
std::unique_ptr<Equation> read_equation(const EquationInput& input);

}  // namespace spillway::cahn_hilliard
