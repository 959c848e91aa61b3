#include <iostream>

#include <fmt/format.h>

#include "app/commands.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "engine/gpus.hpp"
#include "engine/host_device.hpp"
#include "engine/host_memory.hpp"

namespace spillway {
namespace {

std::string describe(const FoundDevice& found) {
  if (!found.device) {
    return "not available: " + found.why_not;
  }
  const DeviceInfo gpu = found.device->info();
  return fmt::format("{}{}; memory modes: device, staged{}{}", gpu.name,
                     gpu.free_bytes ? ", " + format_bytes(*gpu.free_bytes) + " free" : "",
                     gpu.addresses_pinned ? ", mapped" : "",
                     gpu.concurrent_managed ? ", managed" : "");
}

}  // namespace

ExitStatus info_command() {
  const MemoryLimit memory = available_host_memory();
  std::cout << fmt::format(
      "spillway {}\n"
      "build    CUDA {}, managed memory {}, Kokkos {}, MPI {}\n"
      "cpu      {}; {} of memory is available {}\n"
      "cuda     {}\n"
      "kokkos   {}\n",
      version, cuda_version(), SPILLWAY_MANAGED != 0 ? "on" : "off", kokkos_version(),
      mpi_version(), HostDevice().info().name, format_bytes(memory.bytes), memory.source,
      describe(find_cuda_device()), describe(find_kokkos_device()));
  return ExitStatus::done;
}

}  // namespace spillway
