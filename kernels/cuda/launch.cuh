#pragma once

#include <array>

#include <cuda_runtime.h>

#include "kernels/cuda/check.hpp"

namespace spillway::cuda {

/// Every kernel begins with this. From Hopper on, its blocks can then be put in place while the
/// kernel before it ends, which closes most of the gap between the two.
__device__ inline void await_kernel_before() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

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

}  // namespace spillway::cuda
