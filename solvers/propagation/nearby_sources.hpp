#pragma once

#include <map>

#include "solvers/propagation/images.hpp"
#include "solvers/propagation/scene.hpp"

namespace spillway::propagation {

/// The live points that are truly points, by the cube of nodes that they lie in.
class NearbySources {
 public:
  /// Those within so many `nodes` of a position are near it.
  NearbySources(const Scene& scene, double nodes) : grid_(scene.domain.grid), nodes_(nodes) {
    for (const SourcePoint& point : scene.sources.live) {
      if (!point.is_spread) {
        cubes_[cube_of(point.position)].push_back(&point);
      }
    }
  }

  bool is_near(const Triple<double>& offset) const {
    return length_of({offset[0] / grid_.spacing[0], offset[1] / grid_.spacing[1],
                      offset[2] / grid_.spacing[2]}) < nodes_;
  }

  std::vector<const SourcePoint*> around(const Triple<double>& position) const {
    std::vector<const SourcePoint*> found;
    const Triple<Index> own = cube_of(position);
    for (int row = 0; row < 9; ++row) {
      const Triple<Index> first{own[0] + row / 3 - 1, own[1] + row % 3 - 1, own[2] - 1};
      const auto end = cubes_.upper_bound({first[0], first[1], own[2] + 1});
      for (auto cube = cubes_.lower_bound(first); cube != end; ++cube) {
        std::ranges::copy_if(cube->second, std::back_inserter(found),
                             [&](const SourcePoint* point) {
                               return is_near(offset_between(grid_, point->position, position));
                             });
      }
    }
    return found;
  }

 private:
  Triple<Index> cube_of(const Triple<double>& position) const {
    Triple<Index> cube{};
    for (int axis = 0; axis < 3; ++axis) {
      cube[axis] = static_cast<Index>(grid_.index_at(axis, position[axis]) / nodes_);
    }
    return cube;
  }

  const Grid& grid_;
  double nodes_;
  std::map<Triple<Index>, std::vector<const SourcePoint*>> cubes_;
};

}  // namespace spillway::propagation
