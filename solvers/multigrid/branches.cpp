#include "solvers/multigrid/branches.hpp"

#include <set>

namespace spillway::multigrid {
namespace {

/// From the block's low face to the mean of the voxels' centres.
double middle_of(const VoxelSet& voxels, int axis) {
  int moment = 0;
  for (int position = 1; position < block_side; ++position) {
    moment += position * std::popcount(voxels.section(axis, position));
  }
  return 0.5 + static_cast<double>(moment) / voxels.size();
}

/// The mean length of the runs of voxels along an axis.
double thickness_of(const VoxelSet& voxels, int axis) {
  return static_cast<double>(voxels.size()) / voxels.without(voxels.moved_up(axis)).size();
}

double side_of(const Aggregates& aggregates, Index number, int axis) {
  return std::min(block_side,
                  aggregates.extent()[axis] - aggregates.corner_of(aggregates[number].block)[axis]);
}

}  // namespace

std::vector<Network::Branch> branches_of(const Aggregates& aggregates,
                                         const Conductances& conductances) {
  struct Depths {
    float below;     ///< From the middle to the block's low face.
    float above;     ///< To its high face.
    float sideways;  ///< To another kind, which may lie all around.
  };
  std::vector<Triple<Depths>> depths(aggregates.size());
  parallel_for(aggregates.size(), 256 * aggregates.size(), [&](Index number) {
    for (int axis = 0; axis < 3; ++axis) {
      const VoxelSet& voxels = aggregates[number].voxels;
      const double middle = middle_of(voxels, axis);
      depths[number][axis] = {static_cast<float>(middle),
                              static_cast<float>(side_of(aggregates, number, axis) - middle),
                              static_cast<float>((thickness_of(voxels, axis) + 1) / 4)};
    }
  });
  std::vector<Network::Branch> branches(aggregates.links().size());
  parallel_for(std::ssize(branches), 8 * std::ssize(branches), [&](Index number) {
    const Link& link = aggregates.links()[number];
    const Label low = aggregates[link.low].label;
    const Label high = aggregates[link.high].label;
    const Depths& lower = depths[link.low][link.axis];
    const Depths& upper = depths[link.high][link.axis];
    const bool alike = aggregates.kind_of(link.low) == aggregates.kind_of(link.high);
    const double resistance =
        (alike ? lower.above : lower.sideways) / conductances.within[low][link.axis] +
        (alike ? upper.below : upper.sideways) / conductances.within[high][link.axis] +
        (conductances.contact ? conductances.contact(low, high, link.axis) : 0);
    branches[number] = {link.low, link.high, link.faces / resistance};
  });
  return branches;
}

double conductance_to_face(const Aggregates& aggregates, const Conductances& conductances,
                           Index number, int face) {
  const int voxels = std::popcount(aggregates.on_face(number, face));
  if (voxels == 0) {
    return 0;
  }
  const int axis = face / 2;
  const double middle = middle_of(aggregates[number].voxels, axis);
  return voxels * conductances.within[aggregates[number].label][axis] /
         (face % 2 == 0 ? middle : side_of(aggregates, number, axis) - middle);
}

Kinds kinds_by_conductivity(const std::vector<double>& conductivities) {
  constexpr double widest_ratio = 3;
  std::vector<double> lowest;  // Of each kind.
  for (const double value : std::set(conductivities.begin(), conductivities.end())) {
    if (value > (lowest.empty() ? 0 : widest_ratio * lowest.back())) {
      lowest.push_back(value);
    }
  }
  Kinds kinds(conductivities.size());
  std::ranges::transform(conductivities, kinds.begin(), [&](double value) {
    return static_cast<int>(std::ranges::upper_bound(lowest, value) - lowest.begin()) - 1;
  });
  return kinds;
}

}  // namespace spillway::multigrid
