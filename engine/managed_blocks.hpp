#pragma once

#include "engine/storage.hpp"

namespace spillway {

/// Moves managed arrays by prefetching, in whole blocks. It remembers where it has put each, so
/// that one which two tiles or two passes share does not cross again. Planes are right wherever the
/// driver has really put them.
class ManagedBlocks {
 public:
  ManagedBlocks(const Storage& storage, Device& device);

  /// Queues a move of every block that holds some of `planes`, on the upload stream. Returns the
  /// bytes.
  Index to_gpu(const StoredArray& array, Range planes);
  /// The same on the download stream. If the planes above are `in_use`, it leaves the block that
  /// they share. The driver drops its duplicates of a read-only array when it needs the room.
  Index to_host(const StoredArray& array, Range planes, bool in_use);
  /// Returns once the host can use those planes without page faults.
  void bring_home(const StoredArray& array, Range planes);

 private:
  /// Calls `move(address, bytes)` for each run of blocks that is not yet where it is wanted.
  template <class Move>
  Index shift(const StoredArray& array, Range blocks, bool to_gpu, const Move& move);

  const Storage& storage_;
  Device& device_;
  std::vector<std::vector<bool>> on_gpu_;  ///< By array and block.
};

/// The lowest plane with which some state array shares the block that holds the start of `plane`.
Index lowest_plane_in_block_of(const Storage& storage, Index plane);

}  // namespace spillway
