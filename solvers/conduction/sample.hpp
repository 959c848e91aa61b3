#pragma once

#include "solvers/conduction/settings.hpp"

namespace spillway::conduction {

/// What can be said of the voxels without solving.
struct Sample {
  std::vector<Index> counts;  ///< By label.
  Triple<bool> percolates{};  ///< Along the user's axes that are to be solved.
};

/// Reads the loaded labels once. Every rank gets the answer for the whole grid.
Sample examine(const Settings& settings, Engine& engine, ArrayId labels);

}  // namespace spillway::conduction
