#pragma once

#include "solvers/multigrid/aggregates.hpp"
#include "solvers/multigrid/network.hpp"

// How well aggregates conduct. The faces that two share overstate that, since a correction that is
// level in each gets smoothed. So the way between their middles counts too.
namespace spillway::multigrid {

/// In the units of the equation's residual.
struct Conductances {
  /// By label and storage axis: between two voxels of that label.
  std::vector<Triple<double>> within;
  /// What a contact adds to the resistance of one face, if any does.
  std::function<double(Label low, Label high, int axis)> contact;
};

/// One for each of the aggregates' links, in their order.
std::vector<Network::Branch> branches_of(const Aggregates& aggregates,
                                         const Conductances& conductances);

/// From an aggregate to one of the grid's faces.
double conductance_to_face(const Aggregates& aggregates, const Conductances& conductances,
                           Index number, int face);

/// Labels whose conductivities are close share a kind. Those that conduct nothing have none.
Kinds kinds_by_conductivity(const std::vector<double>& conductivities);

}  // namespace spillway::multigrid
