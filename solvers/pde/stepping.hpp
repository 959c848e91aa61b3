#pragma once

#include "solvers/equation.hpp"
#include "solvers/pde/arguments.hpp"

namespace spillway::pde {

/// Declares a system's fields, starting with its variables in their order, and the stages of a
/// step.
void declare_stepping(Equation& equation, const Model& model);

}  // namespace spillway::pde
