#pragma once

#include <functional>

#include "core/grid.hpp"
#include "solvers/sections/input_volume.hpp"

namespace spillway {

/// The name, among the choices for [grid], of whether its Layout is swapped.
inline constexpr const char* swapped_key = "swapped";

/// Opens the file that a grid takes after, if the deck names one.
using GridFile = std::function<std::optional<FileOutline>()>;

/// Reads [grid]. The file is opened only if the section leaves out the shape or the spacing.
/// `usual` has the centring and precision and, unless it `needs_spacing`, a spacing to fall back
/// on.
Grid read_grid(const DeckValue& section, const GridFile& open_file, const Grid& usual = {},
               bool needs_spacing = true);

/// A list of three counts of cells, or of copies.
Triple<Index> read_counts(const DeckValue& key);

/// [start, stop] among so many cells along an axis. The stop is left out.
Range read_crop(const DeckValue& key, Index cells);

/// One length for all axes, or a list of three.
Triple<double> read_spacing(const DeckValue& key);

/// Refuses, at `key`, a shape that is too large to index.
void check_size_limits(const DeckValue& key, const Triple<Index>& shape);

}  // namespace spillway
