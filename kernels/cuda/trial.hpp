#pragma once

#include <cuda_runtime_api.h>

namespace spillway::cuda {

/// Runs a kernel that does nothing on the current GPU. It is compiled for the same GPUs as all the
/// others, so they will run if it does.
cudaError_t try_empty_kernel();

}  // namespace spillway::cuda
