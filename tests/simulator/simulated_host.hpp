#pragma once

#include "tests/simulator/simulator.hpp"

namespace spillway::test {

/// The CPU, with its accesses checked against the GPU's.
class Simulator::Host final : public HostDevice {
 public:
  explicit Host(Simulator& simulator) : simulator_(simulator) {}

  Buffer allocate(Space /*space*/, Index bytes) override {
    return simulator_.allocate(std::nullopt, bytes);
  }

  void copy(Stream stream, Direction direction, std::byte* to, const std::byte* from,
            Index bytes) override {
    report(std::array{Access{to, bytes, true}, Access{from, bytes, false}});
    HostDevice::copy(stream, direction, to, from, bytes);
  }

  void launch(Stream stream, std::unique_ptr<Kernel> kernel,
              std::span<const Access> accesses) override {
    report(accesses);
    HostDevice::launch(stream, std::move(kernel), accesses);
  }

  /// A CPU share begins with an event. It knows to be over what the driver then did.
  std::unique_ptr<Event> record(Stream stream) override {
    if (std::this_thread::get_id() == simulator_.driver_thread_) {
      const std::lock_guard lock(simulator_.mutex_);
      at_last_event_ = simulator_.driver_clock_;
    }
    return HostDevice::record(stream);
  }

 private:
  /// The thread of a CPU share. The driver can know that its work is over only once it has ended,
  /// so it starts as late as it can: when the driver has gone quiet, waiting for it.
  class Worker {
   public:
    Worker(Simulator& simulator, const VectorClock& known) : clock(known), simulator_(simulator) {
      for (Index calls = -1;; std::this_thread::sleep_for(std::chrono::microseconds(500))) {
        const std::lock_guard lock(simulator_.mutex_);
        clock[worker_actor] = simulator_.driver_clock_[worker_actor];
        clock[driver_actor] = simulator_.driver_clock_[driver_actor];
        if (std::exchange(calls, simulator_.driver_calls_) == simulator_.driver_calls_) {
          break;
        }
      }
    }
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker() {
      const std::lock_guard lock(simulator_.mutex_);
      learn(simulator_.driver_clock_, clock);
    }

    VectorClock clock;

   private:
    Simulator& simulator_;
  };

  void report(std::span<const Access> accesses) {
    if (std::this_thread::get_id() == simulator_.driver_thread_) {
      report(driver_actor, simulator_.driver_clock_, accesses);
    } else {
      thread_local Worker worker(simulator_, at_last_event_);
      report(worker_actor, worker.clock, accesses);
    }
  }

  void report(int actor, VectorClock& clock, std::span<const Access> accesses) {
    const std::lock_guard lock(simulator_.mutex_);
    ++clock[actor];
    simulator_.admit(actor, clock, accesses);
    simulator_.page_in(accesses, &Paging::touch_from_host);
  }

  Simulator& simulator_;
  VectorClock at_last_event_{};
};

}  // namespace spillway::test
