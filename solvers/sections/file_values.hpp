#pragma once

#include "core/grid.hpp"
#include "solvers/sections/input_volume.hpp"

namespace spillway {

/// A file's values times `factor`, and then through its table's `formula`, if it has one.
///
/// The formula is taken at each sample of the `model`. Along an axis that it uses, a model that is
/// coarser than the grid is first given the grid's cells.
std::unique_ptr<Volume> converted(std::unique_ptr<Volume> values, const DeckValue& table,
                                  std::optional<double> factor, Grid& model, const Grid& grid);

}  // namespace spillway
