#pragma once

#include <memory>

#include "kernels/runtime/update_source.hpp"

namespace spillway {

struct RuntimeFusedSweep;
struct RuntimeSweep;

/// An update that has been compiled for one GPU, and loaded there.
class CudaCode {
 public:
  virtual ~CudaCode() = default;

  /// These queue a sweep of its own kind on a cudaStream_t.
  virtual void launch(const RuntimeFusedSweep& sweep, void* stream) const = 0;
  virtual void launch(const RuntimeSweep& sweep, void* stream) const = 0;

  bool was_compiled = false;
};

/// For the GPU of that number. Throws InputError if it is neither cached nor can be compiled.
std::unique_ptr<CudaCode> load_cuda_code(const UpdateSource& source, int gpu);

}  // namespace spillway
