#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "engine/timeline.hpp"
#include "engine/worker_thread.hpp"

namespace spillway {

/// Output whose data are at hand, and need the grid no longer.
struct WritingTask {
  Index bytes = 0;  ///< What it holds.
  std::function<void()> work;
};

/// Does tasks in order while the run goes on. Nothing else may touch the output until `finish`.
class BackgroundWriter {
 public:
  /// Tasks that wait may hold `most_bytes`; with 0, each is done at once.
  BackgroundWriter(Index most_bytes, Timeline& timeline)
      : most_bytes_(most_bytes), timeline_(timeline) {}

  /// These throw what a task threw. Tasks that were waiting behind it are dropped.
  void post(WritingTask task);
  void make_room(Index bytes);
  void finish();
  Index waiting_bytes() const { return bytes_; }

  /// Waits for the tasks, whatever becomes of them.
  void abandon() { worker_.reset(); }

 private:
  struct Pending {
    Index bytes;
    std::shared_future<Span> done;
  };

  /// Forgets the oldest tasks for as long as they are done, or there are `too_many`.
  void retire(const std::function<bool()>& too_many);

  Index most_bytes_;
  Timeline& timeline_;
  std::deque<Pending> pending_;  ///< One that has failed stays first.
  Index bytes_ = 0;
  std::optional<WorkerThread> worker_;
};

}  // namespace spillway
