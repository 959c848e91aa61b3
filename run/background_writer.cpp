#include "run/background_writer.hpp"

#include <utility>

#include "io/hdf5.hpp"

namespace spillway {

void BackgroundWriter::post(WritingTask task) {
  make_room(task.bytes);
  if (!task.work) {
    return;
  }
  if (task.bytes > most_bytes_) {
    timeline_.time(Activity::output, task.work);
    return;
  }
  if (!worker_.joinable()) {
    worker_ = std::jthread(std::bind_front(&BackgroundWriter::work, this));
  }
  const std::lock_guard lock(mutex_);
  bytes_ += task.bytes;
  tasks_.push_back(std::move(task));
  changed_.notify_all();
}

void BackgroundWriter::make_room(Index bytes) {
  constexpr Index most_tasks = 8;  // So that a run does not go far past a failure.
  await([&] {
    return tasks_.empty() || (bytes_ + bytes <= most_bytes_ && std::ssize(tasks_) < most_tasks);
  });
}

void BackgroundWriter::finish() {
  await([&] { return tasks_.empty(); });
}

void BackgroundWriter::await(const std::function<bool()>& condition) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || condition(); });
  for (const Span& span : std::exchange(spans_, {})) {
    timeline_.add(span);
  }
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

void BackgroundWriter::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!failure_ && changed_.wait(lock, stop, [&] { return !tasks_.empty(); })) {
    const double begin = timeline_.now();
    std::function<void()> task = std::move(tasks_.front().work);
    std::exception_ptr failure;
    lock.unlock();
    try {
      hdf5::prepare_thread();
      std::exchange(task, {})();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    spans_.push_back({Activity::output, begin, timeline_.now(), {}});
    bytes_ -= tasks_.front().bytes;
    tasks_.pop_front();
    changed_.notify_all();
  }
}

}  // namespace spillway
