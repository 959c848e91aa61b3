#pragma once

#include "solvers/multigrid/aggregates.hpp"

namespace spillway::flow {

/// Where the fluid is in one solve, on the storage axes.
struct PoreSpace {
  const multigrid::Aggregates& aggregates;
  std::function<bool(Index)> flows;  ///< The other aggregates count as solid.
  unsigned open_faces;               ///< A bit for each face of the grid that the fluid may cross.
  unsigned holding_faces;            ///< And for each along which it cannot slide.
};

/// Sets the low and the high byte of each cell's Walls. Every rank calls it.
void paint_walls(FieldStore& store, const std::array<FieldId, 2>& bytes, const Layout& layout,
                 const PoreSpace& pores);

}  // namespace spillway::flow
