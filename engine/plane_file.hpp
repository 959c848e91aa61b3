#pragma once

#include <vector>

#include "core/file_descriptor.hpp"
#include "engine/strips.hpp"

namespace spillway {

/// An array's home on disk. The file has no name, so it goes with the process, however that ends.
/// What passes through the page cache is dropped at once, to stay within the bound on RAM.
class PlaneFile {
 public:
  /// Makes the folder if need be, and reserves the space.
  PlaneFile(const std::filesystem::path& folder, Range planes, Index plane_bytes);

  /// Threads may call these at once, for different planes. Strips lie side by side in `data`.
  void read(const Strips& strips, std::byte* data) const;
  void write(const Strips& strips, const std::byte* data) const;

 private:
  Range bytes_of(Range planes) const;
  /// The file's bytes that hold some strips, in order.
  std::vector<Range> pieces_of(const Strips& strips) const;
  void advise(Range bytes, int advice) const;
  void flush(Range bytes, unsigned flags) const;

  FileDescriptor file_;
  Index first_plane_;
  Index plane_bytes_;
};

}  // namespace spillway
