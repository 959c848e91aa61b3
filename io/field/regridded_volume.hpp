#pragma once

#include <functional>
#include <memory>

#include "core/grid.hpp"
#include "io/field/averaged_volume.hpp"

namespace spillway {

/// Takes means over coarser cells, as `averaged` does.
using Averaging =
    std::function<std::unique_ptr<Volume>(std::unique_ptr<Volume>, const Triple<CoarseAxis>&)>;

/// Whether interpolation along some axis would lose part of what the `model` holds.
bool needs_means(const Grid& model, const Grid& grid);

/// A volume whose samples lie on `model`, on the grid. It is averaged along the axes that need it,
/// if there is a way to, and interpolated along the others. Its end values hold beyond it, and an
/// axis of one sample stays so.
std::unique_ptr<Volume> regridded(std::unique_ptr<Volume> source, const Grid& model,
                                  const Grid& grid, const Averaging& average);

/// A volume on the grid, with each cell cut down to its part within the `model`'s cells along the
/// `axes`.
std::unique_ptr<Volume> confined(std::unique_ptr<Volume> source, const Grid& model,
                                 const Grid& grid, const Triple<bool>& axes);

}  // namespace spillway
