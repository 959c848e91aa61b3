#pragma once

#include "solvers/propagation/node_values.hpp"
#include "solvers/propagation/power_law.hpp"
#include "solvers/sections/positions.hpp"

namespace spillway::wave {

using namespace propagation;

struct Fluid {
  PowerLaw law;
  double density;
};

struct Fluids : NodeValues<Fluid> {
  /// At the nodes of a `grid` that are nearest.
  std::vector<Fluid> at(const Grid& grid, const Positions& positions) const;
};

}  // namespace spillway::wave
