#pragma once

#include "engine/residency.hpp"

namespace spillway {

/// Prefetches managed arrays to the GPU ahead of a tile, and the state back behind it. It moves
/// whole blocks, so that one which two tiles share still crosses once each way.
class ManagedResidency final : public Residency {
 public:
  ManagedResidency(const Storage& storage, Device& device, std::span<const Traffic> traffic,
                   Range touched)
      : arrays_(storage.arrays_in(traffic)), device_(device), touched_(touched) {}

  Index fetch(Range planes) override;
  Index release(Range planes) override;

 private:
  Index prefetch(Stream stream, Direction direction, const ArrayView& home, Range bytes);

  std::vector<const StoredArray*> arrays_;
  Device& device_;
  Range touched_;
};

/// The lowest plane with which some state array shares the block that holds the start of `plane`.
Index lowest_plane_in_block_of(const Storage& storage, Index plane);

}  // namespace spillway
