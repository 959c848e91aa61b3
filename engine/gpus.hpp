#pragma once

#include <memory>
#include <string>

#include "engine/device.hpp"

namespace spillway {

/// A device, or the reason why there is none.
struct FoundDevice {
  std::unique_ptr<Device> device;
  std::string why_not;
};

/// Deals out the GPUs that CUDA_VISIBLE_DEVICES leaves, in turn, to the ranks on a machine.
FoundDevice find_cuda_device(int turn = 0);

/// Kokkos' default execution space.
FoundDevice find_kokkos_device();

/// Versions of the back ends in this build, or "off".
std::string cuda_version();
std::string kokkos_version();

}  // namespace spillway
