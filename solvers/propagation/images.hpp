#pragma once

#include <cmath>

#include "core/vectors.hpp"
#include "solvers/propagation/domain.hpp"
#include "solvers/sections/positions.hpp"

// The geometry that estimates of error share.
namespace spillway::propagation {

/// A point, or its reflection in some faces.
struct MirrorImage {
  Triple<double> position;
  double sign = 1;

  MirrorImage in(const Domain& domain, int face) const {
    MirrorImage image{position, domain.faces[face].kind == Face::free ? -sign : sign};
    image.position[face / 2] = 2 * domain.place_of(face) - position[face / 2];
    return image;
  }
};

/// A point and its first reflections in the free and rigid faces, which are at most 27.
inline std::vector<MirrorImage> images_of(const Domain& domain, const Triple<double>& position) {
  std::vector<MirrorImage> images{{position}};
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t before = images.size();
    for (const int face : {2 * axis, 2 * axis + 1}) {
      for (std::size_t i = 0; i < before && domain.reflects(face); ++i) {
        images.push_back(images[i].in(domain, face));
      }
    }
  }
  return images;
}

/// Axes of one node do not count.
inline Triple<double> offset_between(const Grid& grid, const Triple<double>& from,
                                     const Triple<double>& to) {
  Triple<double> offset{};
  for (int axis = 0; axis < 3; ++axis) {
    offset[axis] = grid.spans(axis) ? to[axis] - from[axis] : 0;
  }
  return offset;
}

/// The points that lie farthest in each of 26 directions, which stand for all.
inline Positions outermost(const Positions& positions) {
  Positions found;
  for (int number = 0; number < 27 && !positions.empty(); ++number) {
    const Triple<int> direction{number % 3 - 1, number / 3 % 3 - 1, number / 9 - 1};
    const Triple<double> farthest =
        std::ranges::max(positions, {}, [&](const Triple<double>& point) {
          return direction[0] * point[0] + direction[1] * point[1] + direction[2] * point[2];
        });
    if (std::ranges::count(found, farthest) == 0) {
      found.push_back(farthest);
    }
  }
  return found;
}

}  // namespace spillway::propagation
