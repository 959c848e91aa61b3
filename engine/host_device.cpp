#include "engine/host_device.hpp"

#include <chrono>
#include <cstdlib>
#include <fstream>

#include <fmt/format.h>
#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include "core/parallel.hpp"
#include "engine/host_memory.hpp"
#include "kernels/openmp/instruction_set.hpp"

namespace spillway {
namespace {

struct Moment final : Event {
  std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now();
};

}  // namespace

DeviceInfo HostDevice::info() const {
  return {.name = fmt::format("CPU, {} thread{}, {}", cpu_threads(), cpu_threads() == 1 ? "" : "s",
                              name_of(openmp::instruction_set())),
          .addresses_pinned = true,
          .uses_host_memory = true};
}

Buffer HostDevice::allocate(Space /*space*/, Index bytes) {
  return allocate_host_pages(bytes);
}

void HostDevice::copy(Stream /*stream*/, Direction /*direction*/, std::byte* to,
                      const std::byte* from, Index bytes) {
  parallel_copy({from, static_cast<std::size_t>(bytes)}, to);
}

void HostDevice::launch(Stream /*stream*/, std::unique_ptr<Kernel> kernel,
                        std::span<const Access> /*accesses*/) {
  kernel->run_on_host(all_rows);
}

std::unique_ptr<Event> HostDevice::record(Stream /*stream*/) {
  return std::make_unique<Moment>();
}

double HostDevice::seconds_between(const Event& earlier, const Event& later) {
  const auto time = [](const Event& event) { return static_cast<const Moment&>(event).time; };
  return std::chrono::duration<double>(time(later) - time(earlier)).count();
}

int cpu_threads() {
  return omp_get_max_threads();
}

int divide_cores(Ranks& ranks) {
  cpu_set_t mask{};
  static_cast<void>(sched_getaffinity(0, sizeof(mask), &mask));  // Unknown masks count as one.
  const auto ranks_on_mask = ranks.neighbours(std::string(bytes_of<cpu_set_t>({&mask, 1}))).size();
  const int cores = std::max(omp_get_num_procs() / static_cast<int>(ranks_on_mask), 1);
  if (ranks_on_mask > 1 && std::getenv("OMP_NUM_THREADS") == nullptr) {
    omp_set_num_threads(cores);
  }
  return cores;
}

int cpu_cores() {
  return omp_get_num_procs();
}

Index cpu_cache_bytes() {
  constexpr Index typical = Index{16} << 20;  // Some systems, Arm among them, report none.
  // On AMD's processors, `sysconf` adds up caches that no one core can reach.
  Index kibibytes = 0;
  std::ifstream("/sys/devices/system/cpu/cpu0/cache/index3/size") >> kibibytes;
  return kibibytes > 0 ? kibibytes << 10 : typical;
}

Index core_cache_bytes() {
  constexpr Index typical = Index{1} << 20;
  const Index reported = sysconf(_SC_LEVEL2_CACHE_SIZE);
  return reported > 0 ? reported : typical;
}

}  // namespace spillway
