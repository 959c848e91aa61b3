#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "core/range.hpp"

namespace spillway {

struct Checksum {
  Index bytes = 0;
  std::uint64_t crc = 0;
};

/// Of a share of the bytes of an input file, or of the slices in a folder. Throws InputError if
/// they cannot be read.
Checksum checksum_of(const std::filesystem::path& input, Share share);

/// From all shares in order: text that changes with an input's bytes, but not its name or date.
std::string fingerprint(std::span<const Checksum> shares);

}  // namespace spillway
