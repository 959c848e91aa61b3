#include <stdexcept>

#include "kernels/runtime/cuda_code.hpp"

namespace spillway {

std::unique_ptr<CudaCode> load_cuda_code(const UpdateSource& /*source*/, int /*gpu*/) {
  throw std::logic_error("this build has no CUDA");
}

}  // namespace spillway
