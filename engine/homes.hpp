#pragma once

#include "engine/managed_blocks.hpp"
#include "engine/ranks.hpp"

namespace spillway {

using FillPlanes = std::function<void(Range planes, std::byte* data)>;
using VisitPlanes = std::function<void(Range planes, const std::byte* data)>;
using FillStrips = std::function<void(const Strips& strips, StripsAt<std::byte> data)>;
using VisitStrips = std::function<void(Range planes, StripsAt<const std::byte> data)>;

/// The host's way to the arrays between passes, wherever their homes are.
class Homes {
 public:
  /// All arguments must outlive it. `blocks` is null unless the plan prefetches managed memory.
  Homes(const Workload& workload, const Plan& plan, const Storage& storage, Device& device,
        Device& host, ManagedBlocks* blocks, Ranks& ranks);

  /// Calls `fill` with consecutive owned parts of some strips, to set them, padding too.
  void write(const StoredArray& array, const Strips& strips, const FillStrips& fill);
  /// Works as `write` does on all the owned planes, but sets a few rows of them all before the
  /// next.
  void write_by_rows(const StoredArray& array, Index row_bytes, const FillStrips& fill);
  /// Calls `visit` with consecutive parts of some strips, which the array must have.
  void read(const StoredArray& array, const Strips& strips, const VisitStrips& visit);
  /// Sets the ghosts of a pass with that lean from the planes that they stand for.
  void fill_ghosts(const StoredArray& array, const Lean& lean);

 private:
  bool in_place() const { return plan_.memory != MemoryMode::device && !plan_.scratch; }
  Index planes_at_once(const Strips& strips) const;
  /// Where the host puts strips for `store`: their home, or else `buffer`.
  StripsAt<std::byte> room(const StoredArray& array, const Strips& strips, std::byte* buffer);
  StripsAt<std::byte> fetch(const StoredArray& array, const Strips& strips);
  void store(const StoredArray& array, const Strips& strips, StripsAt<std::byte> data);
  void copy_with_device(Direction direction, StripsAt<std::byte> to, StripsAt<std::byte> from,
                        const Strips& strips);
  void pass_on(const StoredArray& array, int direction, Range own, Range ghosts);
  void wrap_round(const StoredArray& array, Range ghosts);
  void exchange(const StoredArray& array, int direction, Index depth);

  const Workload& workload_;
  const Plan& plan_;
  const Storage& storage_;
  Device& device_;
  Device& host_;
  ManagedBlocks* blocks_;
  Ranks& ranks_;
  Index message_bytes_;  ///< What every rank's transfer buffers hold.
};

}  // namespace spillway
