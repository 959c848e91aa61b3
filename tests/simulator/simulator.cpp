#include "tests/simulator/simulator.hpp"

#include <cstring>

#include "tests/simulator/simulated_gpu.hpp"
#include "tests/simulator/simulated_host.hpp"

namespace spillway::test {

Simulator::Simulator(const SimulatorOptions& options)
    : options_(options),
      paging_(options.random_eviction ? std::optional(options.seed) : std::nullopt) {
  paging_.set_capacity(options.capacity);
}

Machine Simulator::machine() {
  return {.find_cuda =
              [this](int /*turn*/) {
                return FoundDevice{std::make_unique<Gpu>(*this), ""};
              },
          .host = std::make_shared<Host>(*this),
          .threads = 2,
          .cores = 2 + static_cast<int>(options_.seed % 2),
          // Most small grids then take the CPU's bands.
          .cache_bytes = options_.seed % 3 == 0 ? Index{1} << 24 : 0,
          .own_cache_bytes = Index{1} << (14 + options_.seed % 4)};
}

Buffer Simulator::allocate(std::optional<Space> space, Index bytes) {
  const std::lock_guard lock(mutex_);
  const Index alignment = space == Space::managed ? managed_block_bytes : 16;
  const Index size = round_up(bytes, alignment);
  Buffer buffer(static_cast<std::byte*>(std::aligned_alloc(alignment, size)),
                [this](std::byte* own) {
                  const std::lock_guard relock(mutex_);
                  const auto entry = allocations_.extract(byte_range(own, 0).begin);
                  const Allocation& gone = entry.mapped();
                  device_bytes_ -= gone.space == Space::device ? gone.bytes.size() : 0;
                  if (gone.space == Space::managed) {
                    paging_.forget(gone.bytes);
                  }
                  std::free(own);
                });
  std::memset(buffer.get(), 0xFF, size);
  const Range range = byte_range(buffer.get(), space == Space::managed ? size : bytes);
  allocations_[range.begin] = {range, space};

  device_bytes_ += space == Space::device ? bytes : 0;
  peak_device_bytes_ = std::max(peak_device_bytes_, device_bytes_);
  require(device_bytes_ <= options_.capacity, "out of device memory");
  require(space != Space::managed || options_.concurrent_managed, "no concurrent managed access");
  paging_.set_capacity(options_.capacity - device_bytes_);
  return buffer;
}

bool Simulator::is_managed(std::span<const std::byte> bytes) {
  const std::lock_guard lock(mutex_);
  const Range wanted = byte_range(bytes.data(), std::ssize(bytes));
  return std::ranges::any_of(allocations_, [&](const auto& entry) {
    return entry.second.space == Space::managed && !entry.second.bytes.clipped(wanted).empty();
  });
}

Simulator::Allocation* Simulator::holder(const std::byte* address, Index bytes) {
  const Range wanted = byte_range(address, bytes);
  const auto after = allocations_.upper_bound(wanted.begin);
  const bool held =
      after != allocations_.begin() && wanted.end <= std::prev(after)->second.bytes.end;
  require(held, "access outside any allocation");
  return held ? &std::prev(after)->second : nullptr;
}

void Simulator::admit(int actor, const VectorClock& clock, std::span<const Access> accesses) {
  for (const Access& access : accesses) {
    if (const Allocation* memory = holder(access.address, access.bytes)) {
      require(actor < stream_count || memory->space != Space::device, "the CPU in device memory");
      require(actor >= stream_count || memory->space.has_value(), "the GPU in unpinned memory");
      require(!(access.writes && memory->read_mostly), "write to read-mostly memory");
      const Hazards::Finding finding =
          hazards_.add(actor, clock,
                       {byte_range(access.address, access.bytes), access.writes,
                        memory->space == Space::managed && !memory->read_mostly});
      require(finding != Hazards::Finding::race, "race");
      require(finding != Hazards::Finding::shared_block, "the CPU and the GPU in one block");
    }
  }
}

void Simulator::page_in(std::span<const Access> accesses, void (Paging::*touch)(Range)) {
  for (const Access& access : accesses) {
    const Allocation* memory = holder(access.address, access.bytes);
    if (memory != nullptr && memory->space == Space::managed) {
      (paging_.*touch)(byte_range(access.address, access.bytes));
    }
  }
}

void Simulator::require(bool condition, const char* violation) {
  if (!condition) {
    violations_.insert(violation);
  }
}

}  // namespace spillway::test
