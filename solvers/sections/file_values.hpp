#pragma once

#include "core/grid.hpp"
#include "solvers/sections/input_volume.hpp"

namespace spillway {

/// A file's values times `factor`, and then through its table's `formula`, if it has one.
///
/// The formula is taken at each sample of the `model`. If it uses an axis along which those are
/// coarser than the grid's cells, they are first put on the grid, which then becomes the model.
std::unique_ptr<Volume> converted(std::unique_ptr<Volume> values, const DeckValue& table,
                                  std::optional<double> factor, Grid& model, const Grid& grid);

}  // namespace spillway
