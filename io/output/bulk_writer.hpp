#pragma once

#include <future>
#include <memory>
#include <optional>

#include "core/file_descriptor.hpp"

namespace spillway {

/// Writes long runs of bytes into an existing file, straight to the disk where the file system
/// allows, while the caller prepares the next. It touches no other bytes, so processes may share
/// the file.
class BulkWriter {
 public:
  explicit BulkWriter(const std::filesystem::path& path);

  /// Fastest where each call continues the last.
  void write(Index offset, std::span<const std::byte> bytes);
  /// Waits until all are on disk.
  void finish();

 private:
  /// A multiple of any disk's blocks and any system's pages.
  static constexpr Index alignment = Index{64} << 10;
  static constexpr Index buffer_bytes = Index{8} << 20;

  struct alignas(alignment) Block {
    std::array<std::byte, alignment> bytes;
  };

  /// Holds part of a stretch of the file that begins at a multiple of `buffer_bytes`.
  struct Buffer {
    std::unique_ptr<Block[]> blocks;
    std::future<void> written;

    std::span<std::byte> place_of(Range bytes) const;
  };

  void send();
  void put(const Buffer& buffer, Range bytes) const;

  FileDescriptor cached_;
  std::optional<FileDescriptor> direct_;
  Range held_;  ///< What the current buffer holds of the file.
  std::size_t current_ = 0;
  std::array<Buffer, 4> buffers_;  ///< Last, since destroying them waits for their threads.
};

}  // namespace spillway
