#include "engine/kokkos/cards.hpp"

#include "core/errors.hpp"
#include "kernels/kokkos/executor.hpp"

namespace spillway::kokkos {

#if defined(KOKKOS_ENABLE_CUDA)

bool gpu_is_absent() {
  int count = 0;
  return cudaGetDeviceCount(&count) != cudaSuccess || count == 0;
}

Card present_card() {
  const cudaDeviceProp& card = Executor().cuda_device_prop();
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  if (const cudaError_t status = cudaMemGetInfo(&free_bytes, &total_bytes); status != cudaSuccess) {
    throw RunError(std::string("cannot query free GPU memory: ") + cudaGetErrorString(status));
  }
  return {card.name, {card.uuid.bytes, sizeof(card.uuid.bytes)}, static_cast<Index>(free_bytes)};
}

#elif defined(KOKKOS_ENABLE_HIP)

bool gpu_is_absent() {
  int count = 0;
  return hipGetDeviceCount(&count) != hipSuccess || count == 0;
}

Card present_card() {
  const hipDeviceProp_t& card = Executor::hip_device_prop();
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  if (const hipError_t status = hipMemGetInfo(&free_bytes, &total_bytes); status != hipSuccess) {
    throw RunError(std::string("cannot query free GPU memory: ") + hipGetErrorString(status));
  }
  return {card.name, std::to_string(card.pciDomainID) + ":" + std::to_string(card.pciBusID),
          static_cast<Index>(free_bytes)};
}

#elif defined(KOKKOS_ENABLE_SYCL)

bool gpu_is_absent() {
  return sycl::device::get_devices(sycl::info::device_type::gpu).empty();
}

Card present_card() {
  const sycl::device card = Executor().sycl_queue().get_device();
  Card found{card.get_info<sycl::info::device::name>(), std::to_string(Kokkos::device_id())};
  if (card.has(sycl::aspect::ext_intel_free_memory)) {
    found.free_bytes = card.get_info<sycl::ext::intel::info::device::free_memory>();
  }
  return found;
}

#else

bool gpu_is_absent() {
  return false;
}

Card present_card() {
  return {};
}

#endif

}  // namespace spillway::kokkos
