#pragma once

#include "core/index.hpp"
#include "kernels/cuda/early_start.cuh"

namespace spillway::cuda {

inline constexpr int item_threads = 256;

template <class Operation>
__global__ void item_kernel(const __grid_constant__ Operation operation) {
  await_kernel_before();
  const Index item = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (item < operation.size()) {
    operation(item);
  }
}

}  // namespace spillway::cuda
