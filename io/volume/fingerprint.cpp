#include "io/volume/fingerprint.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include "core/parallel.hpp"
#include "io/volume/formats.hpp"
#include "io/volume/input_file.hpp"

namespace spillway {
namespace {

Checksum joined(Checksum first, std::span<const Checksum> later) {
  for (const Checksum& next : later) {
    first = {first.bytes + next.bytes, crc32_combine(first.crc, next.crc, next.bytes)};
  }
  return first;
}

/// Continues `sum` over part of a file, with a piece for each thread at a time.
Checksum continued(Checksum sum, const volume::InputFile& file, Range part) {
  constexpr Index piece = Index{1} << 20;
  constexpr Index pieces_at_once = 32;
  for (Index start = part.begin; start < part.end; start += piece * pieces_at_once) {
    const std::string bytes = file.read(start, std::min(piece * pieces_at_once, part.end - start));
    std::vector<Checksum> pieces(ceil_div(std::ssize(bytes), piece));
    parallel_for(std::ssize(pieces), std::ssize(bytes), [&](Index i) {
      const Index length = std::min(piece, std::ssize(bytes) - i * piece);
      pieces[i] = {length, crc32_z(0, reinterpret_cast<const Bytef*>(&bytes[i * piece]), length)};
    });
    sum = joined(sum, pieces);
  }
  return sum;
}

}  // namespace

Checksum checksum_of(const std::filesystem::path& input, Share share) {
  if (!std::filesystem::is_directory(input)) {
    const volume::InputFile file(input);
    return continued({}, file, share.of(file.size()));
  }
  const std::vector<std::filesystem::path> slices = volume::slice_files(input);
  const Range own = share.of(std::ssize(slices));
  Checksum sum;
  for (Index slice = own.begin; slice < own.end; ++slice) {
    const volume::InputFile file(slices[slice]);
    sum = continued(sum, file, {0, file.size()});
  }
  return sum;
}

std::string fingerprint(std::span<const Checksum> shares) {
  const Checksum whole = joined({}, shares);
  return fmt::format("{} bytes with CRC-32 {:08x}", whole.bytes, whole.crc);
}

}  // namespace spillway
