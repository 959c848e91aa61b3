#pragma once

#include <cstring>
#include <deque>

#include "tests/simulator/simulator.hpp"

namespace spillway::test {

/// Queues work, and runs it at random moments in any order that the events allow.
class Simulator::Gpu final : public Device {
 public:
  explicit Gpu(Simulator& simulator) : simulator_(simulator), random_(simulator.options_.seed) {
    // A job goes on from the one before.
    for (int stream = 0; stream < stream_count; ++stream) {
      queues_[stream].done = simulator.driver_clock_[stream];
    }
  }

  DeviceInfo info() const override {
    const SimulatorOptions& options = simulator_.options_;
    return {"the simulated GPU", "", options.capacity - simulator_.device_bytes_,
            options.addresses_pinned, options.concurrent_managed};
  }

  Buffer allocate(Space space, Index bytes) override { return simulator_.allocate(space, bytes); }

  Buffer allocate_to_pin(Index bytes) override { return simulator_.allocate(std::nullopt, bytes); }

  /// Pins as late as it may: when the engine waits for it.
  std::future<Buffer> start_pinning(std::span<std::byte> memory) override {
    const auto set_space = [&simulator = simulator_, memory](std::optional<Space> space) {
      const std::lock_guard lock(simulator.mutex_);
      simulator.holder(memory.data(), std::ssize(memory))->space = space;
    };
    return std::async(std::launch::deferred, [=] {
      set_space(Space::pinned);
      return Buffer(memory.data(), [=](std::byte*) { set_space(std::nullopt); });
    });
  }

  void copy(Stream stream, Direction direction, std::byte* to, const std::byte* from,
            Index bytes) override {
    const auto lock = enter();
    const auto space_for = [](bool host) { return host ? Space::pinned : Space::device; };
    simulator_.require(lies_in(space_for(direction == Direction::to_host), to, bytes) &&
                           lies_in(space_for(direction == Direction::to_device), from, bytes),
                       "copy against its direction");
    enqueue(stream, std::array{Access{to, bytes, true}, Access{from, bytes, false}}, [=, this] {
      std::memcpy(to, from, bytes);
      const bool crosses = direction != Direction::within_device;
      seconds_ += static_cast<double>(bytes) / (crosses ? 2 * Rates{}.link : Rates{}.device / 2);
    });
  }

  void launch(Stream stream, std::unique_ptr<Kernel> kernel,
              std::span<const Access> accesses) override {
    const auto lock = enter();
    for (const Access& access : accesses) {
      simulator_.require(simulator_.options_.addresses_pinned ||
                             !lies_in(Space::pinned, access.address, access.bytes),
                         "kernel in host memory");
    }
    enqueue(stream, accesses,
            [this, owned = std::shared_ptr<Kernel>(std::move(kernel)),
             touched = std::vector(accesses.begin(), accesses.end())] {
              simulator_.page_in(touched, &Paging::touch_from_gpu);
              owned->run_on_host(all_rows);
            });
  }

  void prefetch(Stream stream, Direction direction, const std::byte* address,
                Index bytes) override {
    const auto lock = enter();
    simulator_.require(bytes > 0 && lies_in(Space::managed, address, bytes), "bad prefetch");
    const Queue& queue = queue_of(stream);
    const auto is_over = [&](int other) {
      return queue.clock[other] <= simulator_.driver_clock_[other];
    };
    simulator_.require(
        direction == Direction::to_host || std::ranges::all_of(std::array{0, 1, 2}, is_over),
        "prefetch to the GPU on a stream that may be busy");
    enqueue(stream, std::array{Access{address, bytes, false}}, [=, this] {
      simulator_.paging_.prefetch(direction, byte_range(address, bytes));
      seconds_ += static_cast<double>(bytes) / (2 * simulator_.options_.migration_rate);
    });
  }

  void advise_read_mostly(const std::byte* address, Index bytes) override {
    const auto lock = enter();
    simulator_.require(lies_in(Space::managed, address, bytes), "bad advice");
    simulator_.holder(address, bytes)->read_mostly = true;
    simulator_.paging_.advise_read_mostly(byte_range(address, bytes));
  }

  std::unique_ptr<Event> record(Stream stream) override {
    const auto lock = enter();
    auto mark = std::make_unique<Mark>();
    enqueue(stream, {}, [this, reached = mark->reached] { *reached = seconds_ += 1e-6; });
    mark->clock = queue_of(stream).clock;
    return mark;
  }

  void wait(Stream stream, const Event& event) override {
    const auto lock = enter();
    if (stream != simulator_.options_.forgetful_stream) {
      learn(queue_of(stream).clock, static_cast<const Mark&>(event).clock);
    }
  }

  void synchronize(const Event& event) override {
    const auto lock = enter();
    const auto& mark = static_cast<const Mark&>(event);
    while (*mark.reached == 0) {
      run_one();
    }
    learn(simulator_.driver_clock_, mark.clock);
  }

  void synchronize() override {
    const auto lock = enter();
    while (run_one()) {
    }
    for (const Queue& queue : queues_) {
      learn(simulator_.driver_clock_, queue.clock);
    }
    simulator_.hazards_.clear();
  }

  double seconds_between(const Event& earlier, const Event& later) override {
    const auto lock = enter();
    const double from = *static_cast<const Mark&>(earlier).reached;
    const double to = *static_cast<const Mark&>(later).reached;
    simulator_.require(from > 0 && to > 0, "timing an event that was not reached");
    return to - from;
  }

 private:
  struct Mark final : Event {
    VectorClock clock{};
    std::shared_ptr<double> reached = std::make_shared<double>(0);
  };

  struct Work {
    VectorClock clock;
    std::function<void()> action;
  };

  struct Queue {
    std::deque<Work> waiting;
    VectorClock clock{};
    Index done = 0;
  };

  std::unique_lock<std::mutex> enter() {
    std::unique_lock lock(simulator_.mutex_);
    ++simulator_.driver_calls_;
    return lock;
  }

  Queue& queue_of(Stream stream) { return queues_[static_cast<int>(stream)]; }

  bool lies_in(Space space, const std::byte* address, Index bytes) {
    const Allocation* memory = simulator_.holder(address, bytes);
    return memory != nullptr && memory->space == space;
  }

  void enqueue(Stream stream, std::span<const Access> accesses, std::function<void()> action) {
    Queue& queue = queue_of(stream);
    learn(queue.clock, simulator_.driver_clock_);
    ++queue.clock[static_cast<int>(stream)];
    simulator_.admit(static_cast<int>(stream), queue.clock, accesses);
    queue.waiting.push_back({queue.clock, std::move(action)});
    // Now and then a call blocks, as a prefetch on an idle stream may.
    for (bool blocks = random_() % 16 == 0; blocks && run_one();) {
    }
  }

  bool ready(int stream) const {
    const std::deque<Work>& waiting = queues_[stream].waiting;
    for (int other = 0; other < stream_count && !waiting.empty(); ++other) {
      if (other != stream && waiting.front().clock[other] > queues_[other].done) {
        return false;
      }
    }
    return !waiting.empty();
  }

  /// One stream tends to run far ahead, since that is what exposes a missing wait.
  bool run_one() {
    if (random_() % 8 == 0) {
      std::shuffle(priority_.begin(), priority_.end(), random_);
    }
    const auto* next = std::find_if(priority_.begin(), priority_.end(),
                                    [this](int stream) { return ready(stream); });
    if (next == priority_.end()) {
      return false;
    }
    Queue& queue = queues_[*next];
    queue.waiting.front().action();
    queue.waiting.pop_front();
    ++queue.done;
    return true;
  }

  Simulator& simulator_;
  std::mt19937 random_;
  std::array<Queue, stream_count> queues_;
  std::array<int, stream_count> priority_{0, 1, 2};
  double seconds_ = 0;  ///< All streams take turns, so the two ways of the link share its time.
};

}  // namespace spillway::test
