#pragma once

#include "kernels/cuda/early_start.cuh"
#include "kernels/cuda/fused_marcher.cuh"

namespace spillway::cuda {

__device__ __forceinline__ int end_within(const FusedFrame& sweep, int end) {
  return sweep.has_ends() ? smaller(end, sweep.extent(2)) : end;
}

template <class Updates, int Rows>
__global__ void __launch_bounds__(most_fused_threads, 1)
    fused_kernel(const __grid_constant__ FusedSweep<Updates> sweep, FusedTiling tiling) {
  using Marcher = FusedMarcher<Updates, Rows>;
  constexpr int levels = FusedSweep<Updates>::levels;
  extern __shared__ int4 fused_storage[];
  await_kernel_before();
  const March march(tiling, sweep, static_cast<int>(blockIdx.x));
  if (march.first >= march.end) {
    return;
  }
  Marcher marcher(sweep, tiling, march, reinterpret_cast<typename Marcher::Shown*>(fused_storage));
  const bool has_ends = sweep.has_ends();
  const int end = march.end + levels;
  const int start = has_ends ? larger(march.first - levels, 0) : march.first - levels;
  const int last = end_within(sweep, end) - 1;
  const int warm = march.first + levels;  // From here on, all levels are ready.
  const bool plain = sweep.steps == FusedSweep<Updates>::most_steps;
  marcher.request(start);
  // The first turns have too little work to hide their loads.
#pragma unroll 1
  for (int z = start + 1; z <= start + levels; ++z) {
    marcher.prefetch(smaller(z, last));
  }
  int z = start;
  // Each level is ready two turns after the one before.
  if (plain && !marcher.at_edge() && start + 2 * levels == warm && warm <= last) {
#pragma unroll
    for (int ready = 0; ready < levels; ++ready, z += 2) {
      marcher.template advance_plainly<false>(z, 0, last, ready);
      marcher.template advance_plainly<false>(z + 1, 1, last, ready);
    }
  }
  for (; z < end; ++z) {
    if (plain && z >= warm && (z > levels || !has_ends) && (z - start) % 2 == 0) {
      if (marcher.at_edge()) {
        for (; z < last; z += 2) {
          marcher.template advance_plainly<true>(z, 0, last);
          marcher.template advance_plainly<true>(z + 1, 1, last);
        }
      }
      for (; z < last; z += 2) {
        marcher.template advance_plainly<false>(z, 0, last);
        marcher.template advance_plainly<false>(z + 1, 1, last);
      }
      if (z == end) {
        break;
      }
    }
    marcher.advance(z, (z - start) % 2, last);
  }
}

/// `Flat` planes have one row.
template <class Updates, bool Flat>
struct FusedKernel {
  static constexpr int rows = Flat ? 1 : 2;
  using Marcher = FusedMarcher<Updates, rows>;
  static constexpr Wiring wiring = FusedSweep<Updates>::wiring();
  static constexpr FusedShape shape{Marcher::lanes, rows, wiring.levels(),
                                    sizeof(typename Marcher::Shown),
                                    wiring.numbers_moved() >= wiring.all_windows(wiring.levels())};
  static constexpr auto function = &fused_kernel<Updates, rows>;
};

}  // namespace spillway::cuda
