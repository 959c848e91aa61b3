#pragma once

#include "kernels/cuda/item_kernel.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/items.hpp"

namespace spillway::cuda {

template <ItemLoop Operation>
void run(const Operation& operation, cudaStream_t stream) {
  const auto blocks = static_cast<unsigned>(ceil_div(operation.size(), item_threads));
  launch(item_kernel<Operation>, blocks, item_threads, stream, operation);
}

}  // namespace spillway::cuda
