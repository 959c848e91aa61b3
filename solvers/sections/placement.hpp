#pragma once

#include "core/grid.hpp"
#include "solvers/sections/stated_spacing.hpp"

/// Where a file's samples lie among the grid's cells. The deck's keys come first, and then the
/// file's header, unless what that says makes no sense beside the deck.
namespace spillway {

/// What a field is where its file does not reach.
enum class Beyond { unknown, zero };

/// `section` is [grid]. If the grid is a crop of some `scan`, a file of that size is cropped alike.
FilePlacement place_file(const FileOutline& file, const DeckValue& section, const Grid& grid,
                         Beyond beyond, const std::optional<Grid>& scan = std::nullopt);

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

}  // namespace spillway
