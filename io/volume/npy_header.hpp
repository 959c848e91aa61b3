#pragma once

#include <functional>

#include "io/volume/strided_volume.hpp"

namespace spillway::volume {

/// Gives so many bytes from an offset on.
using ByteReader = std::function<std::string(Index offset, Index count)>;

/// The array that NumPy stored in so many `bytes`, which come from the file at `path`.
StoredArray read_npy_header(const std::filesystem::path& path, Index bytes, const ByteReader& read);

}  // namespace spillway::volume
