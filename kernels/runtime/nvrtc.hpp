#pragma once

#include <string>

#include "kernels/runtime/update_source.hpp"

namespace spillway {

/// A module for the CUDA driver, with the names of what it holds.
struct CudaBinary {
  std::string sweep_kernel;
  std::string face_kernel;  ///< Empty if the update has no face cells.
  std::string image;

  static constexpr const char* shape_variable = "spillway_shape";

  std::string packed() const;
  static CudaBinary unpacked(const std::string& bytes);
};

/// All that decides what `compile_for_cuda` returns. An `architecture` is a number such as 90.
std::string cuda_key(const UpdateSource& source, int architecture);

/// It needs no GPU. NVRTC is large, so it is loaded only now; InputError says if it is missing.
CudaBinary compile_for_cuda(const UpdateSource& source, int architecture);

}  // namespace spillway
