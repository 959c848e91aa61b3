#pragma once

#include "solvers/equation.hpp"
#include "solvers/propagation/scene.hpp"
#include "solvers/wave/levels.hpp"

namespace spillway::wave {

/// Gives an equation that has its forward step and its receivers the exact adjoint of both.
void add_adjoint(Equation& equation, const propagation::Scene& scene, const Levels& levels,
                 bool images);

}  // namespace spillway::wave
