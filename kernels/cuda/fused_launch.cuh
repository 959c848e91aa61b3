#pragma once

#include "kernels/cuda/fused.cuh"
#include "kernels/cuda/fused_blocks.cuh"
#include "kernels/cuda/launch.cuh"

namespace spillway::cuda {

template <class Kernel, class Updates>
void launch_fused(const FusedSweep<Updates>& sweep, cudaStream_t stream) {
  static const FusedBlocks blocks = [] {
    const auto* function = reinterpret_cast<const void*>(Kernel::function);
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, function), "query a kernel");
    const FusedBlocks made(Kernel::shape, static_cast<int>(attributes.sharedSizeBytes));
    check(cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               made.most_shared_bytes()),
          "reserve shared memory");
    return made;
  }();
  const FusedLaunch shape = blocks.launch_of(sweep);
  launch_sharing(shape.shared_bytes, Kernel::function, shape.blocks, shape.threads, stream, sweep,
                 shape.tiling);
}

template <class Updates>
void run(const FusedSweep<Updates>& sweep, cudaStream_t stream) {
  sweep.extent(1) == 1 ? launch_fused<FusedKernel<Updates, true>>(sweep, stream)
                       : launch_fused<FusedKernel<Updates, false>>(sweep, stream);
}

}  // namespace spillway::cuda
