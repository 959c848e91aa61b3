#pragma once

#include <mutex>
#include <set>
#include <thread>

#include "run/job.hpp"
#include "tests/simulator/hazards.hpp"
#include "tests/simulator/paging.hpp"

namespace spillway::test {

struct SimulatorOptions {
  unsigned seed = 1;
  Index capacity = Index{1} << 30;
  bool addresses_pinned = true;
  bool concurrent_managed = true;
  bool random_eviction = false;
  double migration_rate = 10e9;  ///< Bytes a second, each way.
  /// Event waits on this stream are left out, as if the driver loop had forgotten them.
  std::optional<Stream> forgetful_stream;
};

/// A GPU and its host, for the real driver loop to run on. Kernels are the CPU's. Streams run in
/// any order that their events allow, new memory holds NaNs, and whatever real hardware could get
/// wrong is written down as a violation. It must outlive the jobs on its `machine`.
class Simulator {
 public:
  explicit Simulator(const SimulatorOptions& options);

  Machine machine();

  const std::set<std::string>& violations() const { return violations_; }
  Index peak_device_bytes() const { return peak_device_bytes_; }
  Paging::Counts take_paging_counts() { return paging_.take_counts(); }
  /// Whether any of those bytes is managed.
  bool is_managed(std::span<const std::byte> bytes);

 private:
  class Gpu;
  class Host;

  struct Allocation {
    Range bytes;
    std::optional<Space> space;  ///< None for host memory that the GPU does not know.
    bool read_mostly = false;
  };

  Buffer allocate(std::optional<Space> space, Index bytes);
  /// Notes a violation, and returns null, unless one allocation holds all those bytes.
  Allocation* holder(const std::byte* address, Index bytes);
  /// Checks one piece of an actor's work against all that is not known to be over.
  void admit(int actor, const VectorClock& clock, std::span<const Access> accesses);
  void page_in(std::span<const Access> accesses, void (Paging::*touch)(Range));
  void require(bool condition, const char* violation);

  SimulatorOptions options_;
  std::mutex mutex_;
  std::thread::id driver_thread_ = std::this_thread::get_id();
  VectorClock driver_clock_{};
  Index driver_calls_ = 0;
  std::map<Index, Allocation> allocations_;
  Index device_bytes_ = 0;
  Index peak_device_bytes_ = 0;
  Hazards hazards_;
  Paging paging_;
  std::set<std::string> violations_;
};

inline Range byte_range(const std::byte* address, Index bytes) {
  const auto begin = static_cast<Index>(reinterpret_cast<std::uintptr_t>(address));
  return {begin, begin + bytes};
}

}  // namespace spillway::test
