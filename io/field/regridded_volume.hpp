#pragma once

#include <functional>
#include <memory>

#include "core/grid.hpp"
#include "io/field/averaged_volume.hpp"

namespace spillway {

/// Takes means over coarser cells, as `averaged` does.
using Averaging =
    std::function<std::unique_ptr<Volume>(std::unique_ptr<Volume>, const Triple<CoarseAxis>&)>;

/// Whether `model` has smaller cells than the grid along some axis on which both vary.
bool is_finer(const Grid& model, const Grid& grid);

/// A volume whose samples lie on `model`, on the grid. Along the axes on which it is finer it is
/// averaged, if there is a way to; along the others it is interpolated. Its end values hold beyond
/// it, and an axis of one sample stays so.
std::unique_ptr<Volume> regridded(std::unique_ptr<Volume> source, const Grid& model,
                                  const Grid& grid, const Averaging& average);

/// A volume on the grid, with each cell cut down to its part within the `model`'s cells along the
/// `axes`.
std::unique_ptr<Volume> confined(std::unique_ptr<Volume> source, const Grid& model,
                                 const Grid& grid, const Triple<bool>& axes);

}  // namespace spillway
