#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "engine/timeline.hpp"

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

  /// These throw what an earlier task threw. No later task is then done.
  void post(WritingTask task);
  void make_room(Index bytes);
  void finish();
  /// Waits for the tasks, whatever becomes of them.
  void abandon() { worker_ = {}; }

 private:
  void work(const std::stop_token& stop);
  void await(const std::function<bool()>& condition);

  Index most_bytes_;
  Timeline& timeline_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<WritingTask> tasks_;  ///< The first is being done.
  Index bytes_ = 0;
  std::vector<Span> spans_;
  std::exception_ptr failure_;
  std::jthread worker_;  ///< Last, since it uses the rest.
};

}  // namespace spillway
