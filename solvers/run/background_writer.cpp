#include "solvers/run/background_writer.hpp"

#include <utility>

namespace spillway {

void BackgroundWriter::make_room(Index bytes) {
  constexpr Index most_tasks = 32;
  const auto is_over = [](const Posted& posted) {
    return posted.done.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  };
  while (!posted_.empty() && (is_over(posted_.front()) || bytes_ + bytes > most_bytes_ ||
                              std::ssize(posted_) >= most_tasks)) {
    retire_oldest();
  }
}

void BackgroundWriter::post(WritingTask task) {
  make_room(task.bytes);
  if (!task.work) {
    return;
  }
  if (task.bytes > most_bytes_) {
    timeline_.time(Activity::output, task.work);
    return;
  }
  auto in_turn = [this, work = std::move(task.work),
                  before = posted_.empty() ? std::shared_future<Span>()
                                           : posted_.back().done]() mutable {
    if (before.valid()) {
      std::exchange(before, {}).get();
    }
    const double begin = timeline_.now();
    std::exchange(work, {})();
    return Span{Activity::output, begin, timeline_.now(), {}};
  };
  posted_.push_back({task.bytes, std::async(std::launch::async, std::move(in_turn))});
  bytes_ += task.bytes;
}

void BackgroundWriter::retire_oldest() {
  const Posted oldest = std::move(posted_.front());
  posted_.pop_front();
  bytes_ -= oldest.bytes;
  timeline_.add(oldest.done.get());
}

void BackgroundWriter::finish() {
  while (!posted_.empty()) {
    retire_oldest();
  }
}

}  // namespace spillway
