#pragma once

#include <memory>
#include <string>

#include "engine/device.hpp"
#include "engine/pinned_pieces.hpp"

namespace spillway {

/// A device, or the reason why there is none.
struct FoundDevice {
  std::unique_ptr<Device> device;
  std::string why_not;
};

/// Deals out the GPUs that CUDA_VISIBLE_DEVICES leaves, in turn, to the ranks on a machine. One
/// that cannot run this build's kernels is not found. `piece_bytes` must be whole pages.
FoundDevice find_cuda_device(int turn = 0, Index piece_bytes = pinned_piece_bytes);

/// Kokkos' default execution space.
FoundDevice find_kokkos_device();

/// Versions of the back ends in this build, or "off".
std::string cuda_version();
std::string kokkos_version();

}  // namespace spillway
