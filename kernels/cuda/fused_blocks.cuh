#pragma once

#include <algorithm>
#include <limits>

#include "kernels/cuda/check.hpp"
#include "kernels/cuda/fused_tiling.cuh"

// How a FusedSweep is cut into blocks, whatever its updates.
namespace spillway::cuda {

struct FusedLaunch {
  FusedTiling tiling;
  int threads;
  int blocks = 0;
  int shared_bytes = 0;
};

/// One fused kernel on the present GPU.
class FusedBlocks {
 public:
  /// Each block has `fixed_bytes` of shared memory beside its threads'.
  FusedBlocks(const FusedShape& shape, int fixed_bytes)
      : shape_(shape),
        multiprocessors_(attribute_of_gpu(cudaDevAttrMultiProcessorCount)),
        most_threads_(
            std::min((attribute_of_gpu(cudaDevAttrMaxSharedMemoryPerBlockOptin) - fixed_bytes) /
                         shape.thread_bytes / 32 * 32,
                     int{most_fused_threads})) {}

  /// The kernel must be allowed so many.
  int most_shared_bytes() const { return most_threads_ * shape_.thread_bytes; }

  FusedLaunch launch_of(const FusedFrame& sweep) const {
    FusedLaunch launch = tile_for(sweep.extent(0), sweep.extent(1));
    launch.blocks = cut_into_marches(sweep.end_plane - sweep.first_plane, launch.tiling);
    launch.shared_bytes = launch.threads * shape_.thread_bytes;
    return launch;
  }

 private:
  /// The tile that covers a plane with the fewest threads.
  FusedLaunch tile_for(int nx, int ny) const {
    const int halo_columns = 2 * shape_.halo_columns() / shape_.lanes;
    const int halo_rows = 2 * shape_.halo_rows();
    FusedLaunch best{{.tiles = std::numeric_limits<int>::max()}, most_threads_};
    // Tiles are a whole number of 32-byte sectors wide.
    for (int columns = halo_columns + 2; columns <= most_threads_; columns += 2) {
      const int width = (columns - halo_columns) * shape_.lanes;
      const int height = shape_.rows > 1 ? most_threads_ / columns * shape_.rows - halo_rows : 1;
      if (height < 1) {
        break;
      }
      const auto across = static_cast<int>(ceil_div(nx, width));
      const Index tiles = across * ceil_div(ny, height);
      const Index rows = round_up(ceil_div(ny, tiles / across), shape_.rows);
      const auto threads =
          static_cast<int>(round_up(columns * (rows + halo_rows) / shape_.rows, 32));
      if (tiles < best.tiling.tiles || (tiles == best.tiling.tiles && threads < best.threads)) {
        best = {{columns, width, static_cast<int>(rows), across, static_cast<int>(tiles)}, threads};
      }
    }
    return best;
  }

  /// Each march wastes some planes, and so would a last wave of blocks that left the GPU half idle.
  /// Returns the blocks.
  int cut_into_marches(Index planes, FusedTiling& tiling) const {
    // Neighbours drift apart in a long march, and then miss each other's halos in the cache.
    const Index longest = shape_.is_bound_by_memory ? 40 : 256;
    const Index wasted = shape_.levels + 1;
    const Index slabs = ceil_div(planes, longest);
    const auto marches = static_cast<int>(slabs * tiling.tiles);
    const int late = marches % multiprocessors_;
    tiling.depth = static_cast<int>(ceil_div(planes, slabs));
    tiling.whole_marches = marches - late;
    tiling.late_parts = 1;
    const auto cost = [&](int parts) {
      return ceil_div(Index{late} * parts, multiprocessors_) *
             (ceil_div(tiling.depth, parts) + wasted);
    };
    for (int parts = 2; parts <= std::min(tiling.depth, multiprocessors_); ++parts) {
      tiling.late_parts = cost(parts) < cost(tiling.late_parts) ? parts : tiling.late_parts;
    }
    return tiling.whole_marches + late * tiling.late_parts;
  }

  FusedShape shape_;
  int multiprocessors_;
  int most_threads_;
};

}  // namespace spillway::cuda
