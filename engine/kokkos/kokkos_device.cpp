#include <Kokkos_Core.hpp>

#include "core/errors.hpp"
#include "engine/gpus.hpp"
#include "engine/host_memory.hpp"
#include "engine/immediate_device.hpp"

namespace spillway {
namespace {

using Executor = Kokkos::DefaultExecutionSpace;
using DeviceSpace = Executor::memory_space;

template <class ToSpace, class FromSpace>
void copy_bytes(std::byte* to, const std::byte* from, Index bytes) {
  using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
  const auto size = static_cast<std::size_t>(bytes);
  Kokkos::deep_copy(
      Executor(), Kokkos::View<char*, ToSpace, Unmanaged>(reinterpret_cast<char*>(to), size),
      Kokkos::View<const char*, FromSpace, Unmanaged>(reinterpret_cast<const char*>(from), size));
}

/// Kernels are only ever given memory of the execution space's own, even where that is the host.
/// Kokkos has no events, so copies and kernels take turns on one queue.
class KokkosDevice final : public ImmediateDevice {
 public:
  using ImmediateDevice::synchronize;

  DeviceInfo info() const override {
    // Kokkos cannot say how much of a GPU is free: run.gpu_memory has to.
    constexpr bool on_host = std::is_same_v<DeviceSpace, Kokkos::HostSpace>;
    return {.name = std::string("Kokkos ") + Executor::name(),
            .free_bytes = on_host ? std::optional(available_host_memory().bytes) : std::nullopt,
            .uses_host_memory = on_host,
            .fuses_up_to = 0};
  }

  Buffer allocate(Space space, Index bytes) override {
    if (space != Space::device) {
      return allocate_host_pages(bytes);
    }
    return {static_cast<std::byte*>(Kokkos::kokkos_malloc<DeviceSpace>("spillway", bytes)),
            [](std::byte* own) { Kokkos::kokkos_free<DeviceSpace>(own); }};
  }

  void copy(Stream /*stream*/, Direction direction, std::byte* to, const std::byte* from,
            Index bytes) override {
    if (direction == Direction::to_device) {
      copy_bytes<DeviceSpace, Kokkos::HostSpace>(to, from, bytes);
    } else if (direction == Direction::to_host) {
      copy_bytes<Kokkos::HostSpace, DeviceSpace>(to, from, bytes);
    } else {
      copy_bytes<DeviceSpace, DeviceSpace>(to, from, bytes);
    }
  }

  void launch(Stream /*stream*/, std::unique_ptr<Kernel> kernel,
              std::span<const Access> /*accesses*/) override {
    kernel->run_on_kokkos();
  }

  void synchronize() override { Executor().fence(); }
};

}  // namespace

FoundDevice find_kokkos_device() {
  static const Kokkos::ScopeGuard session = [] {  // Kokkos can start only once in a process.
    int no_arguments = 0;
    return Kokkos::ScopeGuard(no_arguments, nullptr);
  }();
  return {std::make_unique<KokkosDevice>(), ""};
}

std::string kokkos_version() {
  return std::to_string(KOKKOS_VERSION / 10000) + "." + std::to_string(KOKKOS_VERSION / 100 % 100) +
         " (" + Executor::name() + ")";
}

}  // namespace spillway
