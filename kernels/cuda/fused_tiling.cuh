#pragma once

#include "kernels/cuda/pack.cuh"
#include "kernels/fused_sweep.hpp"

namespace spillway::cuda {

inline constexpr int most_fused_threads = 512;

/// All that the launches of a fused kernel depend on.
struct FusedShape {
  int lanes;  ///< The cells in a thread's 16 bytes of a row.
  int rows;   ///< Of a thread's patch. Planes of one row take 1.
  int levels;
  int thread_bytes;  ///< Of shared memory.
  bool is_bound_by_memory;

  constexpr int halo_columns() const { return static_cast<int>(round_up(levels, lanes)); }
  constexpr int halo_rows() const { return rows > 1 ? levels : 0; }
};

/// How a FusedSweep is cut up. Tiles overlap by a halo that each level wears away by one cell.
struct FusedTiling {
  int columns;  ///< Of threads, each with 16 bytes of a row.
  int width;    ///< The cells that a tile finishes.
  int height;
  int tiles_across;
  int tiles;
  int depth;          ///< The planes in a march.
  int whole_marches;  ///< These fill the GPU a whole number of times, a block for each.
  int late_parts;     ///< The blocks that divide each of the rest.
};

/// What one block finishes.
struct March {
  int x;  ///< Of the tile's first cell.
  int y;
  int first;
  int end;

  __device__ March(const FusedTiling& tiling, const FusedFrame& sweep, int block) {
    const int late = block - tiling.whole_marches;
    const int march = tiling.whole_marches + (late < 0 ? late : late / tiling.late_parts);
    const int depth = late < 0 ? tiling.depth : (tiling.depth - 1) / tiling.late_parts + 1;
    const int slab = sweep.first_plane + march / tiling.tiles * tiling.depth;
    const int tile = march % tiling.tiles;
    x = tile % tiling.tiles_across * tiling.width;
    y = tile / tiling.tiles_across * tiling.height;
    first = slab + (late < 0 ? 0 : late % tiling.late_parts * depth);
    end = smaller(smaller(first + depth, slab + tiling.depth), sweep.end_plane);
  }
};

}  // namespace spillway::cuda
