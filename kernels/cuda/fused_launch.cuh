#pragma once

#include <limits>

#include "kernels/cuda/fused.cuh"
#include "kernels/cuda/launch.cuh"

namespace spillway::cuda {

inline int attribute_of_gpu(cudaDeviceAttr attribute) {
  int gpu = 0;
  int value = 0;
  check(cudaGetDevice(&gpu), "query the GPU");
  check(cudaDeviceGetAttribute(&value, attribute, gpu), "query the GPU");
  return value;
}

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
  constexpr Index wasted = 2 * most_fused_steps;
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

template <int Rows, class Update>
void launch_fused(const FusedSweep<Update>& sweep, cudaStream_t stream) {
  using Marcher = FusedMarcher<Update, Rows>;
  constexpr int thread_bytes = sizeof(typename Marcher::Shown);
  static const int multiprocessors = attribute_of_gpu(cudaDevAttrMultiProcessorCount);
  static const int most_threads = [] {
    const int room = attribute_of_gpu(cudaDevAttrMaxSharedMemoryPerBlockOptin) / thread_bytes;
    const int threads = std::min(room / 32 * 32, int{most_fused_threads});
    check(cudaFuncSetAttribute(reinterpret_cast<const void*>(&fused_kernel<Update, Rows>),
                               cudaFuncAttributeMaxDynamicSharedMemorySize, threads * thread_bytes),
          "reserve shared memory");
    return threads;
  }();
  FusedLaunch shape = fused_launch_for<Marcher, Rows>(sweep.edges.layout, most_threads);
  const int blocks = cut_into_marches(sweep.planes.size(), multiprocessors, shape.tiling);
  launch_sharing(shape.threads * thread_bytes, fused_kernel<Update, Rows>, blocks, shape.threads,
                 stream, sweep, shape.tiling);
}

template <class Update>
void run(const FusedSweep<Update>& sweep, cudaStream_t stream) {
  sweep.edges.layout.ny == 1 ? launch_fused<1>(sweep, stream) : launch_fused<2>(sweep, stream);
}

}  // namespace spillway::cuda
