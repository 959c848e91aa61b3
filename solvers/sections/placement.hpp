#pragma once

#include "core/grid.hpp"
#include "solvers/sections/input_volume.hpp"

/// Where a file's samples lie among the grid's cells. The deck's keys come first, and then the
/// file's header, unless what that says makes no sense beside the deck.
namespace spillway {

/// What a field is where its file does not reach.
enum class Beyond { unknown, zero };

struct FilePlacement {
  Grid model;  ///< The file's samples, centred as the grid's are.
  /// Along other axes than these, the samples are taken for the grid's own cells.
  Triple<bool> has_spacing{};
  Triple<bool> has_origin{};
};

/// `section` is [grid].
FilePlacement place_file(const FileOutline& file, const DeckValue& section, const Grid& grid,
                         Beyond beyond);

/// Whether no cell of the grid is a whole sample beyond the model's last.
bool covers(const Grid& model, const Grid& grid, int axis);
bool overlaps(const Grid& model, const Grid& grid, int axis);

/// Refuses a file whose samples are taken for the grid's cells, but are too few or too many.
[[noreturn]] void refuse_shape(const FileOutline& file, const Grid& grid);
/// Refuses a file for leaving some of the grid out along an axis.
[[noreturn]] void refuse_uncovered(const FileOutline& file, const Grid& model, const Grid& grid,
                                   int axis);

/// Gives a grid that has only its spacing, and any origin, the shape that covers a field's file. If
/// the section has no origin, it takes the file's.
void follow_file(const FileOutline& file, const DeckValue& section, Grid& grid);

/// The spacing that a file can give a grid that has none.
std::optional<Triple<double>> spacing_from_file(const FileOutline& file, const DeckValue& section);

/// Warns if the grid's spacing is not the one that an image states.
void compare_voxel_size(const FileOutline& image, const DeckValue& section, const Grid& grid);

}  // namespace spillway
