#pragma once

#include "tests/simulator/simulator.hpp"

namespace spillway::test {

/// The CPU, with its accesses checked against the GPU's.
class Simulator::Host final : public HostDevice {
 public:
  using HostDevice::synchronize;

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
      worker_clock_ = simulator_.driver_clock_;
      worker_waits_ = true;
    }
    return HostDevice::record(stream);
  }

  /// Only by this does the driver learn that a CPU share is over.
  void synchronize(const Event& /*event*/) override {
    if (std::this_thread::get_id() == simulator_.driver_thread_) {
      const std::lock_guard lock(simulator_.mutex_);
      learn(simulator_.driver_clock_, worker_clock_);
    }
  }

 private:
  /// A CPU share starts as late as it can: when the driver has gone quiet, waiting for it.
  void await_quiet() {
    for (Index calls = -1;; std::this_thread::sleep_for(std::chrono::microseconds(500))) {
      const std::lock_guard lock(simulator_.mutex_);
      worker_clock_[driver_actor] = simulator_.driver_clock_[driver_actor];
      if (std::exchange(calls, simulator_.driver_calls_) == simulator_.driver_calls_) {
        return;
      }
    }
  }

  void report(std::span<const Access> accesses) {
    if (std::this_thread::get_id() == simulator_.driver_thread_) {
      report(driver_actor, simulator_.driver_clock_, accesses);
    } else {
      if (std::exchange(worker_waits_, false)) {
        await_quiet();
      }
      report(worker_actor, worker_clock_, accesses);
    }
  }

  void report(int actor, VectorClock& clock, std::span<const Access> accesses) {
    const std::lock_guard lock(simulator_.mutex_);
    ++clock[actor];
    simulator_.admit(actor, clock, accesses);
    simulator_.page_in(accesses, &Paging::touch_from_host);
  }

  Simulator& simulator_;
  VectorClock worker_clock_{};
  bool worker_waits_ = false;
};

}  // namespace spillway::test
