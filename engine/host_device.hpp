#pragma once

#include "engine/device.hpp"
#include "engine/ranks.hpp"

namespace spillway {

/// The CPU behind the Device interface, so that one driver loop serves it too. Every space is
/// host memory, and work is done by the time the call returns.
class HostDevice : public Device {
 public:
  DeviceInfo info() const override;
  Buffer allocate(Space space, Index bytes) override;
  void copy(Stream stream, Direction direction, std::byte* to, const std::byte* from,
            Index bytes) override;
  void launch(Stream stream, std::unique_ptr<Kernel> kernel,
              std::span<const Access> accesses) override;
  std::unique_ptr<Event> record(Stream stream) override;
  void wait(Stream /*stream*/, const Event& /*event*/) override {}
  void synchronize(const Event& /*event*/) override {}
  void synchronize() override {}
  double seconds_between(const Event& earlier, const Event& later) override;
};

/// The OpenMP threads that a run on the CPU alone uses.
int cpu_threads();

/// Divides the cores among the ranks that may run on the same ones, and starts no more threads
/// than that unless OMP_NUM_THREADS says so. Returns this rank's cores.
int divide_cores(Ranks& ranks);

/// Those that the affinity mask allows.
int cpu_cores();

/// The size of the last-level cache.
Index cpu_cache_bytes();
/// The size of the largest cache that a core has to itself.
Index core_cache_bytes();

}  // namespace spillway
