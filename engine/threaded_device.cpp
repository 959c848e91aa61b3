#include "engine/threaded_device.hpp"

#include <chrono>

#include "engine/roaming_thread.hpp"

namespace spillway {
namespace {

using Time = std::chrono::steady_clock::time_point;

struct Fenced final : Event {
  explicit Fenced(std::future<Time> reached) : time(std::move(reached)) {}

  static const std::shared_future<Time>& of(const Event& event) {
    return static_cast<const Fenced&>(event).time;
  }

  std::shared_future<Time> time;
};

}  // namespace

ThreadedDevice::ThreadedDevice(bool threads) {
  const RoamingThread unbound;  // New threads inherit where this one may run.
  for (std::unique_ptr<WorkerThread>& thread : threads_) {
    thread = threads ? std::make_unique<WorkerThread>() : nullptr;
  }
}

void ThreadedDevice::give(Stream stream, std::function<void()> task) {
  if (WorkerThread* thread = threads_[static_cast<int>(stream)].get()) {
    thread->post(std::move(task));
  } else {
    task();
  }
}

void ThreadedDevice::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception&) {
    const std::lock_guard lock(mutex_);
    failure_ = failure_ ? failure_ : std::current_exception();
  }
}

std::exception_ptr ThreadedDevice::failure() {
  const std::lock_guard lock(mutex_);
  return failure_;
}

void ThreadedDevice::post(Stream stream, std::function<void()> work) {
  give(stream, [this, work = std::move(work)] {
    if (!failure()) {
      attempt(work);
    }
  });
}

std::unique_ptr<Event> ThreadedDevice::record(Stream stream) {
  const auto reached = std::make_shared<std::promise<Time>>();
  auto event = std::make_unique<Fenced>(reached->get_future());
  give(stream, [this, stream, reached] {
    attempt([&] { fence(stream); });
    reached->set_value(std::chrono::steady_clock::now());
  });
  return event;
}

void ThreadedDevice::wait(Stream stream, const Event& event) {
  give(stream, [time = Fenced::of(event)] { time.wait(); });
}

void ThreadedDevice::synchronize(const Event& event) {
  Fenced::of(event).wait();
  if (const std::exception_ptr error = failure()) {
    std::rethrow_exception(error);
  }
}

void ThreadedDevice::synchronize() {
  // All streams must be at rest before a failure lets their buffers go.
  for (const Stream stream : {Stream::upload, Stream::download}) {
    wait(Stream::compute, *record(stream));
  }
  synchronize(*record(Stream::compute));
}

double ThreadedDevice::seconds_between(const Event& earlier, const Event& later) {
  return std::chrono::duration<double>(Fenced::of(later).get() - Fenced::of(earlier).get()).count();
}

}  // namespace spillway
