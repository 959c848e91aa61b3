#pragma once

#include "solvers/pde/formulas.hpp"
#include "solvers/pde/system.hpp"

namespace spillway::pde {

/// Reads a variable's `initial` or `initial_rate`, with any noise.
InputField read_initial_values(System& system, Formulas& formulas, const Variable& variable);

}  // namespace spillway::pde
