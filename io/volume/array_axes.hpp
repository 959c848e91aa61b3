#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "io/volume/open_volume.hpp"

namespace spillway::volume {

/// An array's extents as NumPy and HDF5 list them: [z, y, x].
using Extents = std::vector<std::uint64_t>;

/// How an array of any rank stands for a box of cells.
struct ArrayAxes {
  Triple<Index> shape{1, 1, 1};
  Triple<std::optional<std::size_t>> position;  ///< Of x, y and z among the extents.
};

/// How a dataset's axes make up x, y and z.
struct DatasetAxes {
  ArrayAxes box;
  Triple<bool> reversed{};
};

/// Axes of length one beyond three are dropped, first ones first. Refuses what is no usable box.
ArrayAxes array_axes(const std::filesystem::path& file, const Extents& extents);

/// Refuses a file that has not the `dataset` asked for or, if none is, not just one of its `names`.
[[noreturn]] void refuse_with_datasets(const VolumeFile& request, std::vector<std::string> names);

/// Refuses a shape that has no cells or too many.
void require_usable_shape(const std::filesystem::path& file, const Triple<Index>& shape);

}  // namespace spillway::volume
