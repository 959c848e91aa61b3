#pragma once

#include <functional>

#include "io/volume/strided_volume.hpp"

namespace spillway::volume {

/// From a byte order, a kind and a size in bytes, as in "<f4".
std::optional<SampleType> numpy_sample_type(std::string_view code);

/// Gives so many bytes from an offset on.
using ByteReader = std::function<std::string(Index offset, Index count)>;

/// The array that NumPy stored in so many `bytes`, which come from the file at `path`.
StoredArray read_npy_header(const std::filesystem::path& path, Index bytes, const ByteReader& read);

}  // namespace spillway::volume
