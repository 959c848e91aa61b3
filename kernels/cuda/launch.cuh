#pragma once

#include <array>

#include <cuda_runtime.h>

#include "kernels/cuda/check.hpp"

namespace spillway::cuda {

template <class... Arguments>
void launch_sharing(int shared_bytes, void (*kernel)(Arguments...), dim3 blocks, dim3 threads,
                    cudaStream_t stream, Arguments... arguments) {
  std::array<void*, sizeof...(Arguments)> addresses{&arguments...};
  check(cudaLaunchKernel(kernel, blocks, threads, addresses.data(), shared_bytes, stream),
        "launch a kernel");
}

template <class... Arguments>
void launch(void (*kernel)(Arguments...), dim3 blocks, dim3 threads, cudaStream_t stream,
            Arguments... arguments) {
  launch_sharing(0, kernel, blocks, threads, stream, arguments...);
}

}  // namespace spillway::cuda
