#include "engine/host_memory.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <limits>
#include <optional>
#include <sstream>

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

std::optional<Index> number_in_environment(const char* name) {
  const char* text = std::getenv(name);
  Index number = 0;
  if (text == nullptr || !(std::istringstream(text) >> number) || number <= 0) {
    return std::nullopt;
  }
  return number;
}

struct ControlGroupFiles {
  const char* controller;  ///< As /proc/self/cgroup lists it.
  const char* mount;
  const char* limit;
  const char* anonymous;  ///< In memory.stat. The page cache is left out: it gives way.
};

constexpr std::array<ControlGroupFiles, 2> control_group_versions{{
    {"::", "sys/fs/cgroup", "memory.max", "anon "},
    {":memory:", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "},
}};

/// Calls `offer` with what each group that holds this process has left.
template <class Offer>
void offer_control_groups(const fs::path& root, const Offer& offer) {
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    for (const ControlGroupFiles& files : control_group_versions) {
      const std::size_t at = line.find(files.controller);
      if (at == std::string::npos) {
        continue;
      }
      fs::path folder = root / files.mount;
      for (const fs::path& part : fs::path(line.substr(at + std::strlen(files.controller)))) {
        folder /= part.relative_path();
        if (const std::optional<Index> limit = number_in(folder / files.limit)) {
          offer(*limit - number_in(folder / "memory.stat", files.anonymous).value_or(0));
        }
      }
    }
  }
}

/// Slurm exports the job's request in MiB, whether or not the site enforces it by control group.
std::optional<Index> slurm_job_bytes() {
  if (const std::optional<Index> per_node = number_in_environment("SLURM_MEM_PER_NODE")) {
    return *per_node << 20;
  }
  const std::optional<Index> per_cpu = number_in_environment("SLURM_MEM_PER_CPU");
  const std::optional<Index> cpus = number_in_environment("SLURM_CPUS_ON_NODE");
  if (per_cpu && cpus) {
    return (*per_cpu * *cpus) << 20;
  }
  return std::nullopt;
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
    offer(*kib << 10, "on this machine");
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

void economise_address_space() {
  if (address_space_limit()) {
    mallopt(M_ARENA_MAX, 1);
  }
}

Index peak_resident_bytes() {
  rusage usage{};
  return getrusage(RUSAGE_SELF, &usage) == 0 ? Index{usage.ru_maxrss} << 10 : 0;
}

}  // namespace spillway
