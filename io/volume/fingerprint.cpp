#include "io/volume/fingerprint.hpp"

#include <fmt/format.h>
#include <libdeflate.h>
#include <zlib.h>

#include "core/parallel.hpp"
#include "core/scan.hpp"
#include "io/field/blocks.hpp"

namespace spillway {
namespace {

Checksum joined(Checksum first, std::span<const Checksum> later) {
  for (const Checksum& next : later) {
    first = {first.bytes + next.bytes, crc32_combine(first.crc, next.crc, next.bytes)};
  }
  return first;
}

/// Continues `sum` over part of a file, with a piece for each thread at a time.
Checksum continued(Checksum sum, const volume::InputFile& file, Range part, Scan& scan) {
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
    scan.advance(std::ssize(bytes));
  }
  return sum;
}

}  // namespace

Checksum checksum_of(const volume::InputFile& file, Range bytes) {
  Scan scan(bytes.size());
  return continued({}, file, bytes, scan);
}

Checksum checksum_of(const std::vector<std::filesystem::path>& files, Portion portion) {
  std::vector<Index> starts{0};
  for (const std::filesystem::path& path : files) {
    starts.push_back(starts.back() + volume::InputFile(path).size());
  }
  const Range own = portion.of(starts.back());
  Scan scan(own.size());
  Checksum sum;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const Range whole{starts[i], starts[i + 1]};
    if (const Range part = own.clipped(whole); !part.empty()) {
      sum = continued(sum, volume::InputFile(files[i]), part.within(whole), scan);
    }
  }
  return sum;
}

Checksum checksum_of(Volume& volume, Portion portion) {
  Checksum sum;
  census_of(volume, portion, [&](const Block&, std::span<const double> values) {
    sum = {
        sum.bytes + static_cast<Index>(values.size_bytes()),
        libdeflate_crc32(static_cast<std::uint32_t>(sum.crc), values.data(), values.size_bytes())};
  });
  return sum;
}

std::string fingerprint(std::span<const Checksum> portions) {
  const Checksum whole = joined({}, portions);
  return fmt::format("{} bytes with CRC-32 {:08x}", whole.bytes, whole.crc);
}

}  // namespace spillway
