#pragma once

#include "kernels/cuda/fused_marcher.cuh"
#include "kernels/cuda/launch.cuh"

namespace spillway::cuda {

inline constexpr int most_fused_threads = 512;

__device__ __forceinline__ int end_within(const Edges& edges, int end) {
  return edges.periodic[2] ? end : std::min(end, edges.layout.nz);
}

template <class Update, int Rows>
__global__ void __launch_bounds__(most_fused_threads, 1)
    fused_kernel(const __grid_constant__ FusedSweep<Update> sweep, FusedTiling tiling) {
  using Marcher = FusedMarcher<Update, Rows>;
  constexpr int levels = Marcher::levels;
  extern __shared__ int4 fused_storage[];
  await_kernel_before();
  const March march(tiling, sweep.planes, static_cast<int>(blockIdx.x));
  if (march.first >= march.end) {
    return;
  }
  Marcher marcher(sweep, tiling, march, reinterpret_cast<typename Marcher::Shown*>(fused_storage));

  const bool has_ends = !sweep.edges.periodic[2];
  const int end = march.end + levels;
  const int start = has_ends ? std::max(march.first - levels, 0) : march.first - levels;
  const int last = end_within(sweep.edges, end) - 1;
  const int warm = march.first + levels;  // From here on, all levels are ready.
  const bool plain = sweep.steps == levels;

  marcher.request(start);
  // The first turns have too little work to hide their loads.
#pragma unroll 1
  for (int z = start + 1; z <= start + levels; ++z) {
    marcher.prefetch(std::min(z, last));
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

inline int attribute_of_gpu(cudaDeviceAttr attribute) {
  int gpu = 0;
  int value = 0;
  check(cudaGetDevice(&gpu), "query the GPU");
  check(cudaDeviceGetAttribute(&value, attribute, gpu), "query the GPU");
  return value;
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
