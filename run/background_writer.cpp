#include "run/background_writer.hpp"

#include <algorithm>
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
  if (!worker_) {
    worker_.emplace();
  }
  auto before = pending_.empty() ? std::shared_future<Span>() : pending_.back().done;
  auto write = [this, before = std::move(before), work = std::move(task.work)]() mutable {
    // A future keeps its task, which must not keep its data or the tasks before it.
    const std::function<void()> own_work = std::exchange(work, {});
    if (before.valid()) {
      std::exchange(before, {}).get();
    }
    const double begin = timeline_.now();
    hdf5::prepare_thread();
    own_work();
    return Span{Activity::output, begin, timeline_.now(), {}};
  };
  pending_.push_back({task.bytes, worker_->post(std::move(write))});
  bytes_ += task.bytes;
}

void BackgroundWriter::make_room(Index bytes) {
  constexpr Index most_tasks = 8;  // So that a run does not go far past a failure.
  constexpr Index long_task_bytes = Index{64} << 20;  // Many passes may go by in such a one.
  retire([&] {
    const bool is_behind_long_task = std::ranges::any_of(
        pending_, [](const Pending& task) { return task.bytes >= long_task_bytes; });
    return bytes_ + bytes > most_bytes_ ||
           (std::ssize(pending_) >= most_tasks && !is_behind_long_task);
  });
}

void BackgroundWriter::finish() {
  retire([] { return true; });
}

void BackgroundWriter::retire(const std::function<bool()>& too_many) {
  const auto is_done = [](const Pending& task) {
    return task.done.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  };
  while (!pending_.empty() && (too_many() || is_done(pending_.front()))) {
    timeline_.add(pending_.front().done.get());
    bytes_ -= pending_.front().bytes;
    pending_.pop_front();
  }
}

}  // namespace spillway
