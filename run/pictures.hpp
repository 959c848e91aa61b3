#pragma once

#include "io/output/output_folder.hpp"
#include "solvers/equation.hpp"

namespace spillway {

/// Draws preview.png, and peak.png if there is a peak, from the grid after its last step.
void write_pictures(Engine& engine, Equation& equation, const OutputFolder& folder);

}  // namespace spillway
