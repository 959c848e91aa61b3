#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "engine/kernel.hpp"
#include "engine/strips.hpp"

namespace spillway {

/// Work on one stream runs in order. Streams are ordered against each other by events alone.
enum class Stream { upload, compute, download };
inline constexpr int stream_count = 3;

enum class Space {
  device,   ///< Kernels can address it; the host cannot.
  pinned,   ///< Host memory that the device can copy without the host's help.
  managed,  ///< Both can address it, and it migrates to whichever does.
};

enum class Direction { to_device, to_host, within_device };

/// Managed memory is evicted, and contended for, in aligned blocks of this size.
inline constexpr Index managed_block_bytes = Index{2} << 20;

/// Owns an allocation. Work that uses it must be over before it goes.
using Buffer = std::unique_ptr<std::byte[], std::function<void(std::byte*)>>;

/// Bytes that a kernel reads or writes.
struct Access {
  const std::byte* address;
  Index bytes;
  bool writes;

  bool conflicts_with(const Access& other) const {
    const std::less<> before;
    return (writes || other.writes) && before(address, other.address + other.bytes) &&
           before(other.address, address + bytes);
  }
};

/// A point in a stream. Only the device that recorded it may be given it.
class Event {
 public:
  virtual ~Event() = default;
};

struct DeviceInfo {
  std::string name;
  std::string identity;  ///< Tells a machine's GPUs apart, where the back end can.
  /// Of device memory, less what the runtime needs for itself. Not every back end can tell.
  std::optional<Index> free_bytes;
  bool addresses_pinned = false;    ///< Kernels can use pinned memory in place.
  bool concurrent_managed = false;  ///< Managed memory can be oversubscribed and shared live.
  bool uses_host_memory = false;    ///< Its "device" memory comes out of the host's.
  /// The widest values, in bytes, for which it gains by fusing steps; 0 if it cannot.
  Index fuses_up_to = sizeof(double);
  int driving_threads = 1;         ///< The host threads that it keeps busy.
  std::optional<int> cuda_number;  ///< Of a GPU that runs CUDA's kernels.
};

/// All that the engine asks of a processor. Calls that name a stream only queue their work.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  virtual DeviceInfo info() const = 0;

  /// Aligned to 16 bytes at least; managed memory starts and ends on a block.
  virtual Buffer allocate(Space space, Index bytes) = 0;

  /// Pinning is slow, so a device may leave it until `start_pinning`, and do it while the host
  /// fills the memory. The future's buffer unpins it. Until that is ready, only the host may use
  /// it.
  virtual Buffer allocate_to_pin(Index bytes) { return allocate(Space::pinned, bytes); }
  virtual std::future<Buffer> start_pinning(std::span<std::byte> /*memory*/) { return {}; }

  virtual void copy(Stream stream, Direction direction, std::byte* to, const std::byte* from,
                    Index bytes) = 0;

  virtual void copy_strips(Stream stream, Direction direction, StripsAt<std::byte> to,
                           StripsAt<const std::byte> from, const Strips& strips) {
    for (Index i = 0; i < strips.planes.size(); ++i) {
      copy(stream, direction, to.first + i * to.stride, from.first + i * from.stride,
           strips.bytes.size());
    }
  }

  /// `accesses` tells a device that checks the engine what the kernel will touch.
  virtual void launch(Stream stream, std::unique_ptr<Kernel> kernel,
                      std::span<const Access> accesses) = 0;

  virtual std::unique_ptr<Event> record(Stream stream) = 0;
  /// Later work on `stream` waits for `event`.
  virtual void wait(Stream stream, const Event& event) = 0;
  /// The caller waits for `event`.
  virtual void synchronize(const Event& event) = 0;
  /// The caller waits for all streams.
  virtual void synchronize() = 0;
  /// Both events must have been reached.
  virtual double seconds_between(const Event& earlier, const Event& later) = 0;

  /// Hints about managed memory, for devices that have it.
  virtual void prefetch(Stream /*stream*/, Direction /*direction*/, const std::byte* /*address*/,
                        Index /*bytes*/) {}
  virtual void advise_read_mostly(const std::byte* /*address*/, Index /*bytes*/) {}
};

/// Waits for a device when a scope ends, by an exception too, so that buffers outlive their work.
/// Declare it after them.
class Drain {
 public:
  explicit Drain(Device& device) : device_(device) {}
  Drain(const Drain&) = delete;
  Drain& operator=(const Drain&) = delete;
  ~Drain() {
    try {
      device_.synchronize();
    } catch (const std::exception&) {
      // Successful work ends with a synchronize of its own, so a failure is already on its way.
    }
  }

 private:
  Device& device_;
};

}  // namespace spillway
