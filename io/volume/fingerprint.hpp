#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/volume/input_file.hpp"
#include "io/volume/volume.hpp"

namespace spillway {

struct Checksum {
  Index bytes = 0;
  std::uint64_t crc = 0;
};

Checksum checksum_of(const volume::InputFile& file, Range bytes);

/// Sums a portion of some files' bytes, one after another. Throws InputError if
/// they cannot be read.
Checksum checksum_of(const std::vector<std::filesystem::path>& files, Portion portion);

/// Sums the values in a portion of a volume's rows.
Checksum checksum_of(Volume& volume, Portion portion);

/// Joins all portions into text that changes with an input's bytes, but not its name or date.
std::string fingerprint(std::span<const Checksum> portions);

}  // namespace spillway
