#pragma once

#include <memory>
#include <optional>

#include "io/volume/input_file.hpp"
#include "io/volume/samples.hpp"
#include "io/volume/volume.hpp"

namespace spillway::volume {

/// The CRC-32 that an archive gives for some of its bytes.
struct StatedChecksum {
  Range bytes;
  std::uint64_t crc;
};

/// Uncompressed samples of whole bytes, one after another, with the axes in any order.
struct StoredArray {
  SampleType type;
  Triple<Index> shape{1, 1, 1};
  Triple<int> fastest_first{0, 1, 2};
  Index offset = 0;                        ///< Bytes before the first sample.
  std::optional<StatedChecksum> checksum;  ///< It is checked before the first sample is read.

  Index bytes() const { return cell_count(shape) * type.bytes(); }
};

/// The array's shape must be usable. Refuses a file that is too short for it.
std::unique_ptr<Volume> open_strided(const InputFile& file, const StoredArray& array);

}  // namespace spillway::volume
