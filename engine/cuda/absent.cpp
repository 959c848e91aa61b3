#include "engine/gpus.hpp"

namespace spillway {

FoundDevice find_cuda_device(int /*turn*/, Index /*piece_bytes*/) {
  return {nullptr, "this build has no CUDA; configure it with nvcc on the PATH"};
}

std::string cuda_version() {
  return "off";
}

}  // namespace spillway
