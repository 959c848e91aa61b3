#pragma once

#include "core/grid.hpp"
#include "solvers/sections/input_volume.hpp"

/// Weighs the spacing that a file's header states against the deck's.
namespace spillway {

struct FilePlacement {
  Grid model;  ///< The file's samples, centred as the grid's are.
  /// Along other axes than these, the samples are taken for the grid's own cells.
  Triple<bool> has_spacing{};
  Triple<bool> has_origin{};
};

/// The file's geometry, with any unit that it leaves out taken as the nearest to the grid's, and a
/// spacing that is the grid's but for rounding made exactly that.
StatedGeometry geometry_beside(const FileOutline& file, const Grid& grid);

/// Sets the model's spacing. It empties the `geometry` if that is not to be used.
void place_spacing(const FileOutline& file, StatedGeometry& geometry, const Grid& grid,
                   bool shape_is_free, bool must_cover, FilePlacement& placed);

/// The spacing that a file can give a grid that has none.
std::optional<Triple<double>> spacing_from_file(const FileOutline& file, const DeckValue& section);

/// Warns if the grid's spacing is not the one that an image states.
void compare_voxel_size(const FileOutline& image, const DeckValue& section, const Grid& grid);

}  // namespace spillway
