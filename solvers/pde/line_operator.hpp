#pragma once

#include "solvers/pde/linearisation.hpp"

namespace spillway::pde {

/// The linearised equations on a short line of cells between an axis's two faces, with closures of
/// some order, for a wave that runs along those faces.
Matrix line_operator(const System& system, Faces& faces, const Linearisation& linear, int axis,
                     int order, const Triple<double>& angles);

}  // namespace spillway::pde
