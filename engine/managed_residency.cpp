#include "engine/managed_residency.hpp"

namespace spillway {
namespace {

// Managed arrays start on a block, so blocks can be counted from an array's own start.

Index offset_of(const ArrayView& home, Index plane) {
  return (std::clamp(plane, home.planes.begin, home.planes.end) - home.planes.begin) *
         home.ring.stride;
}

Index block_below(const ArrayView& home, Index plane) {
  return offset_of(home, plane) / managed_block_bytes * managed_block_bytes;
}

Index block_above(const ArrayView& home, Index plane) {
  return round_up(offset_of(home, plane), managed_block_bytes);
}

}  // namespace

Index ManagedResidency::fetch(Range planes) {
  Index bytes = 0;
  for (const StoredArray* array : arrays_) {
    // A block that starts in the slab before came with that slab.
    const Index begin = planes.begin == touched_.begin ? block_below(array->home, planes.begin)
                                                       : block_above(array->home, planes.begin);
    bytes += prefetch(Stream::upload, Direction::to_device, array->home,
                      {begin, block_above(array->home, planes.end)});
  }
  return bytes;
}

Index ManagedResidency::release(Range planes) {
  Index bytes = 0;
  for (const StoredArray* array : arrays_) {
    // Read-only arrays are duplicated, not moved: the driver drops them when it needs the room.
    if (array->role != Role::state) {
      continue;
    }
    // A block that reaches into planes still in use waits for the next tile.
    const bool last = planes.end >= std::min(touched_.end, array->home.planes.end);
    const bool gone = planes.begin >= array->home.planes.end;
    const Index end =
        last ? block_above(array->home, planes.end) : block_below(array->home, planes.end);
    if (!gone) {
      bytes += prefetch(Stream::download, Direction::to_host, array->home,
                        {block_below(array->home, planes.begin), end});
    }
  }
  return bytes;
}

Index ManagedResidency::prefetch(Stream stream, Direction direction, const ArrayView& home,
                                 Range bytes) {
  if (!bytes.empty()) {
    device_.prefetch(stream, direction, home.ring.base + bytes.begin, bytes.size());
  }
  return bytes.size();
}

Index lowest_plane_in_block_of(const Storage& storage, Index plane) {
  Index lowest = plane;
  for (const StoredArray& array : storage.arrays()) {
    if (array.role == Role::state && array.home.planes.contains(plane)) {
      lowest = std::min(lowest, array.home.planes.begin +
                                    block_below(array.home, plane) / array.home.ring.stride);
    }
  }
  return lowest;
}

}  // namespace spillway
