#include "engine/managed_blocks.hpp"

namespace spillway {
namespace {

/// Managed arrays start on a block, so blocks can be counted from an array's own start.
Index offset_of(const ArrayView& home, Index plane) {
  return (plane - home.planes.begin) * home.ring.stride;
}

Range blocks_holding(const ArrayView& home, Range wanted) {
  const Range planes = wanted.clipped(home.planes);
  return planes.empty() ? Range{}
                        : Range{offset_of(home, planes.begin) / managed_block_bytes,
                                ceil_div(offset_of(home, planes.end), managed_block_bytes)};
}

}  // namespace

ManagedBlocks::ManagedBlocks(const Storage& storage, Device& device)
    : storage_(storage), device_(device) {
  for (const StoredArray& array : storage.arrays()) {
    on_gpu_.emplace_back(blocks_holding(array.home, all_planes).size());
  }
}

template <class Move>
Index ManagedBlocks::shift(const StoredArray& array, Range blocks, bool to_gpu, const Move& move) {
  std::vector<bool>& places = on_gpu_[&array - storage_.arrays().data()];
  Index bytes = 0;
  for (Index block = blocks.begin; block < blocks.end; ++block) {
    const Index first = block;
    for (; block < blocks.end && places[block] != to_gpu; ++block) {
      places[block] = to_gpu;
    }
    if (block > first) {
      move(array.home.ring.base + first * managed_block_bytes,
           (block - first) * managed_block_bytes);
      bytes += (block - first) * managed_block_bytes;
    }
  }
  return bytes;
}

Index ManagedBlocks::to_gpu(const StoredArray& array, Range planes) {
  return shift(array, blocks_holding(array.home, planes), true,
               [this](const std::byte* address, Index bytes) {
                 // The driver leaves a busy stream's prefetch to one thread of its own, which has
                 // those to the host already. On an idle stream, this thread does the work.
                 device_.synchronize(*device_.record(Stream::upload));
                 device_.prefetch(Stream::upload, Direction::to_device, address, bytes);
               });
}

Index ManagedBlocks::to_host(const StoredArray& array, Range planes, bool in_use) {
  Range blocks = blocks_holding(array.home, planes);
  if (in_use && array.home.planes.contains(planes.end)) {
    blocks.end = offset_of(array.home, planes.end) / managed_block_bytes;
  }
  if (array.role != Role::state) {
    shift(array, blocks, false, [](const std::byte*, Index) {});
    return 0;
  }
  return shift(array, blocks, false, [this](const std::byte* address, Index bytes) {
    device_.prefetch(Stream::download, Direction::to_host, address, bytes);
  });
}

void ManagedBlocks::bring_home(const StoredArray& array, Range planes) {
  if (array.role == Role::state && to_host(array, planes, false) > 0) {
    device_.synchronize();
  }
}

Index lowest_plane_in_block_of(const Storage& storage, Index plane) {
  Index lowest = plane;
  for (const StoredArray& array : storage.arrays()) {
    if (array.role == Role::state && array.home.planes.contains(plane)) {
      const Index block = blocks_holding(array.home, {plane, plane + 1}).begin;
      lowest = std::min(
          lowest, array.home.planes.begin + block * managed_block_bytes / array.home.ring.stride);
    }
  }
  return lowest;
}

}  // namespace spillway
