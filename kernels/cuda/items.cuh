#pragma once

#include "kernels/cuda/launch.cuh"
#include "kernels/items.hpp"

namespace spillway::cuda {

template <class Operation>
__global__ void item_kernel(const __grid_constant__ Operation operation) {
  await_kernel_before();
  const Index item = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (item < operation.size()) {
    operation(item);
  }
}

template <ItemLoop Operation>
void run(const Operation& operation, cudaStream_t stream) {
  constexpr int threads = 256;
  const auto blocks = static_cast<unsigned>(ceil_div(operation.size(), threads));
  launch(item_kernel<Operation>, blocks, threads, stream, operation);
}

}  // namespace spillway::cuda
