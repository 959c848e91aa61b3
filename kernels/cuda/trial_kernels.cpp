#include <cuda_runtime.h>

#include "kernels/cuda/trial.hpp"

namespace spillway::cuda {
namespace {

__global__ void do_nothing() {}

}  // namespace

cudaError_t try_empty_kernel() {
  const cudaError_t status = cudaLaunchKernel(reinterpret_cast<const void*>(do_nothing), dim3(1),
                                              dim3(1), nullptr, 0, nullptr);
  return status == cudaSuccess ? cudaStreamSynchronize(nullptr) : status;
}

}  // namespace spillway::cuda
