#pragma once

#include <functional>
#include <memory>

#include "core/grid.hpp"
#include "io/volume/volume.hpp"

namespace spillway {

/// What `surface_areas` gives for a cell whose faces have just their own area.
inline constexpr int whole_area = 255;

/// The faces that count, as [label][neighbour's label].
struct CountedFaces {
  enum Kind : unsigned char {
    none,
    exposed,  ///< All that is not `is_void` lies behind it.
    contact,  ///< The cell's own material lies behind it.
  };

  std::vector<Kind> kinds;
  std::vector<bool> is_void;  ///< By label.
};

/// For each cell, the true area of its counted faces over that of the voxel's own, from 1 to
/// `whole_area`; 0 if it has none. Steps of voxels overstate a slanted surface, so each face counts
/// by the cosine of the slope that the steps around it show. Faces of boxes keep their area, right
/// up to their edges.
std::unique_ptr<Volume> surface_areas(std::shared_ptr<Volume> labels, const Grid& grid,
                                      const Triple<bool>& periodic, CountedFaces counted);

}  // namespace spillway
