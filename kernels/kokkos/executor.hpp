#pragma once

#include <Kokkos_Core.hpp>

namespace spillway::kokkos {

using Executor = Kokkos::DefaultExecutionSpace;
using DeviceSpace = Executor::memory_space;

inline constexpr bool on_host = std::is_same_v<DeviceSpace, Kokkos::HostSpace>;

#if defined(KOKKOS_ENABLE_CUDA_UVM) || defined(KOKKOS_ENABLE_IMPL_CUDA_UNIFIED_MEMORY)
inline constexpr bool is_managed = true;
#elif defined(KOKKOS_HAS_SHARED_SPACE)
inline constexpr bool is_managed = !on_host && std::is_same_v<DeviceSpace, Kokkos::SharedSpace>;
#else
inline constexpr bool is_managed = false;
#endif

static_assert(!is_managed,
              "Kokkos' default memory space is managed, and would keep to no budget; build Kokkos "
              "without its UVM and unified-memory options, or set SPILLWAY_KOKKOS off");

}  // namespace spillway::kokkos
