#pragma once

#include <limits>

#include "kernels/fused_sweep.hpp"

namespace spillway::cuda {

/// How a FusedSweep is cut up. Tiles overlap by a halo that each step wears away by one cell.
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

  __device__ March(const FusedTiling& tiling, Range planes, int block) {
    const int late = block - tiling.whole_marches;
    const int march = tiling.whole_marches + (late < 0 ? late : late / tiling.late_parts);
    const int depth = late < 0 ? tiling.depth : (tiling.depth - 1) / tiling.late_parts + 1;
    const int slab = static_cast<int>(planes.begin) + march / tiling.tiles * tiling.depth;
    const int tile = march % tiling.tiles;
    x = tile % tiling.tiles_across * tiling.width;
    y = tile / tiling.tiles_across * tiling.height;
    first = slab + (late < 0 ? 0 : late % tiling.late_parts * depth);
    end = std::min(std::min(first + depth, slab + tiling.depth), static_cast<int>(planes.end));
  }
};

struct FusedLaunch {
  FusedTiling tiling;
  int threads;
};

/// The tile that covers a plane with the fewest threads.
template <class Marcher, int Rows>
FusedLaunch fused_launch_for(const Layout& layout, int most_threads) {
  constexpr int halo_columns = 2 * Marcher::levels / Marcher::lanes;
  FusedLaunch best{{.tiles = std::numeric_limits<int>::max()}, most_threads};
  // Tiles are a whole number of 32-byte sectors wide.
  for (int columns = halo_columns + 2; columns <= most_threads; columns += 2) {
    const int width = (columns - halo_columns) * Marcher::lanes;
    const int height = Rows > 1 ? most_threads / columns * Rows - 2 * Marcher::halo_rows : 1;
    if (height < 1) {
      break;
    }
    const auto across = static_cast<int>(ceil_div(layout.nx, width));
    const Index tiles = across * ceil_div(layout.ny, height);
    const Index rows = round_up(ceil_div(layout.ny, tiles / across), Rows);
    const auto threads =
        static_cast<int>(round_up(columns * (rows + 2 * Marcher::halo_rows) / Rows, 32));
    if (tiles < best.tiling.tiles || (tiles == best.tiling.tiles && threads < best.threads)) {
      best = {{columns, width, static_cast<int>(rows), across, static_cast<int>(tiles)}, threads};
    }
  }
  return best;
}

/// Each march wastes some planes, and so would a last wave of blocks that left the GPU half idle.
/// Returns the blocks.
inline int cut_into_marches(Index planes, int multiprocessors, FusedTiling& tiling) {
  constexpr Index longest = 256;  // In longer ones, neighbours drift apart and miss their halos.
  constexpr Index wasted = most_fused_steps + 1;
  const Index slabs = ceil_div(planes, longest);
  const auto marches = static_cast<int>(slabs * tiling.tiles);
  const int late = marches % multiprocessors;
  tiling.depth = static_cast<int>(ceil_div(planes, slabs));
  tiling.whole_marches = marches - late;
  tiling.late_parts = 1;
  const auto cost = [&](int parts) {
    return ceil_div(Index{late} * parts, multiprocessors) *
           (ceil_div(tiling.depth, parts) + wasted);
  };
  for (int parts = 2; parts <= std::min(tiling.depth, multiprocessors); ++parts) {
    tiling.late_parts = cost(parts) < cost(tiling.late_parts) ? parts : tiling.late_parts;
  }
  return tiling.whole_marches + late * tiling.late_parts;
}

}  // namespace spillway::cuda
