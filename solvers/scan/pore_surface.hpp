#pragma once

#include "solvers/multigrid/aggregates.hpp"

namespace spillway::scan {

/// The area between the aggregates and the voxels that are in none, per volume of one voxel. Those
/// of the kind `outside` have none. It allows for the steps that voxels make of a slanted surface.
/// `spacing` is on the storage axes, as are the `parts` into which each voxel has been cut.
double pore_surface(const multigrid::Aggregates& aggregates, const Triple<double>& spacing,
                    const Triple<Index>& parts, int outside);

/// The same for the `wanted` aggregates, with the whole area of each voxel's faces.
double stepped_surface(const multigrid::Aggregates& aggregates, const Triple<double>& spacing,
                       const std::function<bool(Index)>& wanted);

}  // namespace spillway::scan
