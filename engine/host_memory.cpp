#include "engine/host_memory.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <limits>
#include <optional>
#include <sstream>

#include <fmt/format.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace spillway {
namespace {

namespace fs = std::filesystem;

/// The number after `key` at the start of a line, or, with no key, the file's first number.
std::optional<Index> number_in(const fs::path& file, const std::string& key = "") {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    Index number = 0;
    if (line.starts_with(key) && std::istringstream(line.substr(key.size())) >> number) {
      return number;
    }
  }
  return std::nullopt;
}

struct ControlGroupFiles {
  const char* controller;  ///< As /proc/self/cgroup lists it.
  const char* mount;
  std::vector<const char*> limits;
  /// In memory.stat: what does not give way. The page cache does, but for its part in tmpfs.
  std::array<const char*, 2> held;
};

/// Calls `offer` with what each group that holds this process has left.
template <class Offer>
void offer_control_groups(const fs::path& root, const Offer& offer) {
  // Beyond memory.high a process lives on, but is throttled until it all but stands still.
  const std::array<ControlGroupFiles, 2> versions{{
      {"::", "sys/fs/cgroup", {"memory.max", "memory.high"}, {"anon ", "shmem "}},
      {":memory:",
       "sys/fs/cgroup/memory",
       {"memory.limit_in_bytes"},
       {"total_rss ", "total_shmem "}},
  }};
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    for (const ControlGroupFiles& files : versions) {
      const std::size_t at = line.find(files.controller);
      if (at == std::string::npos) {
        continue;
      }
      fs::path folder = root / files.mount;
      for (const fs::path& part : fs::path(line.substr(at + std::strlen(files.controller)))) {
        folder /= part.relative_path();
        const auto held = [&](int kind) {
          return number_in(folder / "memory.stat", files.held[kind]).value_or(0);
        };
        for (const char* name : files.limits) {
          if (const std::optional<Index> limit = number_in(folder / name)) {
            offer(*limit - held(0) - held(1));
          }
        }
      }
    }
  }
}

/// On GH200, each GPU's memory is a NUMA node, which MemAvailable counts as the host's.
Index free_on_gpu_nodes(const fs::path& root) {
  Index bytes = 0;
  std::error_code no_driver;
  for (const auto& gpu : fs::directory_iterator(root / "proc/driver/nvidia/gpus", no_driver)) {
    if (const std::optional<Index> node = number_in(gpu.path() / "numa_status", "Node:")) {
      bytes += number_in(root / fmt::format("sys/devices/system/node/node{}/meminfo", *node),
                         fmt::format("Node {} MemFree:", *node))
                   .value_or(0)
               << 10;
    }
  }
  return bytes;
}

/// Slurm exports the job's request in MiB, whether or not the site enforces it by control group.
/// 0 asks for all of a node's.
std::optional<Index> slurm_job_bytes() {
  const auto given = [](const char* name) { return number_in_environment(name).value_or(0); };
  const Index mebibytes = given("SLURM_MEM_PER_NODE") > 0
                              ? given("SLURM_MEM_PER_NODE")
                              : given("SLURM_MEM_PER_CPU") * given("SLURM_CPUS_ON_NODE");
  return mebibytes > 0 ? std::optional(mebibytes << 20) : std::nullopt;
}

std::optional<Index> address_space_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
    return std::nullopt;
  }
  return static_cast<Index>(limit.rlim_cur);
}

}  // namespace

Buffer allocate_host_pages(Index bytes) {
  void* address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED) {
    throw RunError("cannot allocate " + format_bytes(bytes) +
                   " of host memory: " + std::strerror(errno));
  }
  Buffer buffer(static_cast<std::byte*>(address), [bytes](std::byte* own) { munmap(own, bytes); });
  static_cast<void>(madvise(address, bytes, MADV_HUGEPAGE));  // Only speed depends on it.
  const Index page = sysconf(_SC_PAGESIZE);
  parallel_for(ceil_div(bytes, page), bytes / 64, [&](Index i) { buffer[i * page] = {}; });
  return buffer;
}

MemoryLimit available_host_memory(const fs::path& root) {
  MemoryLimit least{std::numeric_limits<Index>::max(), ""};
  const auto offer = [&least](Index bytes, const char* source) {
    if (bytes < least.bytes) {
      least = {std::max<Index>(bytes, 0), source};
    }
  };
  if (const std::optional<Index> kib = number_in(root / "proc/meminfo", "MemAvailable:")) {
    offer((*kib << 10) - free_on_gpu_nodes(root), "on this machine");
  }
  offer_control_groups(root, [&](Index bytes) { offer(bytes, "to this job (its control group)"); });
  if (const std::optional<Index> bytes = slurm_job_bytes()) {
    offer(*bytes, "to this Slurm job (--mem)");
  }
  if (const std::optional<Index> limit = address_space_limit()) {
    const Index mapped = number_in(root / "proc/self/status", "VmSize:").value_or(0) << 10;
    offer(*limit - mapped, "to this process (ulimit -v)");
  }
  return least;
}

void keep_heap_small() {
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
  if (address_space_limit()) {
    mallopt(M_ARENA_MAX, 1);
  }
}

Index peak_resident_bytes() {
  // getrusage also counts what the parent had when it started this program, but some sandboxes
  // offer nothing else.
  if (const std::optional<Index> kibibytes = number_in("/proc/self/status", "VmHWM:")) {
    return *kibibytes << 10;
  }
  rusage usage{};
  return getrusage(RUSAGE_SELF, &usage) == 0 ? Index{usage.ru_maxrss} << 10 : 0;
}

}  // namespace spillway
