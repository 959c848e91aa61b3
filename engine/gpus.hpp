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

/// Kernels are loaded on first use, and allocations are rounded up.
inline Index less_runtime_reserve(Index free_bytes) {
  return std::max<Index>(free_bytes - (Index{384} << 20), 0);
}

/// Deals out the GPUs that CUDA_VISIBLE_DEVICES leaves, in turn, to the ranks on a machine. One
/// that cannot run this build's kernels is not found. `piece_bytes` must be whole pages.
FoundDevice find_cuda_device(int turn = 0, Index piece_bytes = pinned_piece_bytes);

/// The same for Kokkos' default execution space. A process keeps the GPU that it first found.
FoundDevice find_kokkos_device(int turn = 0);

/// Versions of the back ends in this build, or "off".
std::string cuda_version();
std::string kokkos_version();

}  // namespace spillway
