#pragma once

#include <array>

#include <cuda_runtime.h>

#include "core/range.hpp"
#include "kernels/cuda/check.hpp"
#include "kernels/cuda/early_start.cuh"

namespace spillway::cuda {

/// Code that was compiled for an older GPU does not wait, even on a newer one.
inline bool awaits_kernel_before(const void* kernel) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "query a kernel");
  return attributes.ptxVersion >= 90;
}

template <class... Arguments>
void launch_sharing(int shared_bytes, void (*kernel)(Arguments...), dim3 blocks, dim3 threads,
                    cudaStream_t stream, Arguments... arguments) {
  const auto* function = reinterpret_cast<const void*>(kernel);
  static const bool starts_early = awaits_kernel_before(function);
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t configuration{blocks, threads, static_cast<std::size_t>(shared_bytes),
                                         stream, &early,  starts_early ? 1U : 0U};
  std::array<void*, sizeof...(Arguments)> addresses{&arguments...};
  check(cudaLaunchKernelExC(&configuration, function, addresses.data()), "launch a kernel");
}

template <class... Arguments>
void launch(void (*kernel)(Arguments...), dim3 blocks, dim3 threads, cudaStream_t stream,
            Arguments... arguments) {
  launch_sharing(0, kernel, blocks, threads, stream, arguments...);
}

/// Cuts planes of so many `tiles` into marches of at most `longest`, and calls
/// `launch_marches(planes, blocks, depth)` as often as CUDA's limits ask.
template <class Launch>
void for_each_march(Range planes, Index tiles, Index longest, const Launch& launch_marches) {
  constexpr Index blocks_to_fill_gpu = 2048;
  constexpr Index most_marches = 65535;  // CUDA's limit on a grid's y.
  const Index depth = ceil_div(
      planes.size(), std::max(ceil_div(planes.size(), longest), blocks_to_fill_gpu / tiles));
  for (Index z = planes.begin; z < planes.end; z += most_marches * depth) {
    const Range part = planes.clipped({z, z + most_marches * depth});
    const dim3 blocks(static_cast<unsigned>(tiles),
                      static_cast<unsigned>(ceil_div(part.size(), depth)));
    launch_marches(part, blocks, static_cast<int>(depth));
  }
}

}  // namespace spillway::cuda
