#pragma once

#include "solvers/equation.hpp"

namespace spillway::wave {

/// Acoustic waves in a medium of constant density and no loss, p_tt / c^2 - laplace(p) = s.
std::unique_ptr<Equation> read_equation(const EquationInput& input);

}  // namespace spillway::wave
