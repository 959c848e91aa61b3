#pragma once

#include <cstdio>
#include <string>

#include <cuda_runtime_api.h>

#include "core/errors.hpp"

namespace spillway::cuda {

/// Throws if a CUDA call failed. `action` completes "cannot ...".
inline void check(cudaError_t status, const char* action) {
  if (status != cudaSuccess) {
    throw RunError(std::string("CUDA cannot ") + action + ": " + cudaGetErrorString(status));
  }
}

/// For destructors, which may not throw.
inline void report(cudaError_t status, const char* action) noexcept {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "warning: CUDA cannot %s: %s\n", action, cudaGetErrorString(status));
  }
}

inline int attribute_of_gpu(cudaDeviceAttr attribute) {
  int gpu = 0;
  int value = 0;
  check(cudaGetDevice(&gpu), "query the GPU");
  check(cudaDeviceGetAttribute(&value, attribute, gpu), "query the GPU");
  return value;
}

}  // namespace spillway::cuda
