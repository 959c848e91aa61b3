#pragma once

#include "solvers/equation.hpp"

namespace spillway::flow {

/// Steady Stokes flow through a sample's pores, and its permeability.
std::unique_ptr<Equation> read_equation(const EquationInput& input);

}  // namespace spillway::flow
