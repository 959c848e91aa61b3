#pragma once

#include <functional>

#include "core/grid.hpp"
#include "io/deck/deck.hpp"

namespace spillway {

using ShapeFromFiles = std::function<std::optional<Triple<Index>>()>;

/// Reads [grid]. `shape_from_files` is asked only if the section gives no shape.
/// With `defaults`, spacing is optional too.
Grid read_grid(const DeckValue& section, const ShapeFromFiles& shape_from_files,
               const std::optional<Grid>& defaults = std::nullopt);

/// A list of three counts of cells, or of copies.
Triple<Index> read_counts(const DeckValue& key);

/// One length for all axes, or a list of three.
Triple<double> read_spacing(const DeckValue& key);

/// Refuses, at `key`, a shape that is too large to index.
void check_size_limits(const DeckValue& key, const Triple<Index>& shape);

}  // namespace spillway
