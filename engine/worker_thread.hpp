#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <thread>

namespace spillway {

/// A thread that does tasks in the order given. It finishes them all before it goes.
class WorkerThread {
 public:
  WorkerThread() = default;
  WorkerThread(const WorkerThread&) = delete;
  WorkerThread& operator=(const WorkerThread&) = delete;
  ~WorkerThread();

  /// The future returns or throws what the task did.
  template <class Task>
  auto post(Task task) {
    std::packaged_task<decltype(task())()> packaged(std::move(task));
    auto done = packaged.get_future();
    add(std::packaged_task<void()>(std::move(packaged)));
    return done;
  }

 private:
  void add(std::packaged_task<void()> task);
  void work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::packaged_task<void()>> tasks_;
  bool closing_ = false;
  std::thread thread_{&WorkerThread::work, this};  ///< Last, since it uses the rest.
};

}  // namespace spillway
