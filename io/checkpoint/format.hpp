#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/hdf5.hpp"

/// A checkpoint is an HDF5 file of arrays, each with a CRC-32 for every plane. HDF5 itself
/// checksums the rest. docs/checkpoints.md describes the arrays.
namespace spillway::checkpoint {

/// Format 2 is for a swapped Layout alone, whose arrays an older reader would take for damaged.
inline constexpr Index unswapped_format = 1;
inline constexpr Index format_version = 2;

/// Rows are `pitch` values apart in memory. The file has no padding, so that it outlives a layout.
struct Shape {
  Index planes;
  Index rows;
  Index columns;
  Index pitch;
  Index value_bytes;  ///< 4 or 8 for real numbers, and 1 for text.

  Index row_bytes() const { return columns * value_bytes; }
  Index plane_stride_bytes() const { return rows * pitch * value_bytes; }
  Index file_bytes() const { return planes * rows * row_bytes(); }
  /// Enough planes to keep a disk busy, and few enough for a small buffer.
  Index batch_planes() const {
    return std::max<Index>((Index{32} << 20) / plane_stride_bytes(), 1);
  }
};

std::string checksums_name(const std::string& array);
hid_t value_type(const Shape& shape);
hdf5::Slab slab_of(const Shape& shape, Range planes);
/// One for each of `count` planes at `data`.
std::vector<std::uint32_t> checksums_of(const Shape& shape, Index count, const std::byte* data);

}  // namespace spillway::checkpoint
