#pragma once

#include <array>

#include "engine/device.hpp"
#include "engine/worker_thread.hpp"

namespace spillway {

/// Streams and events for a processor that has only queues which the host can wait for. A host
/// thread feeds each queue, and an event is the moment at which that thread found it empty.
class ThreadedDevice : public Device {
 public:
  /// With no `threads`, the caller does each piece of work as it is given.
  explicit ThreadedDevice(bool threads);

  std::unique_ptr<Event> record(Stream stream) final;
  void wait(Stream stream, const Event& event) final;
  void synchronize(const Event& event) final;
  void synchronize() final;
  double seconds_between(const Event& earlier, const Event& later) final;

 protected:
  /// Has the stream's thread call `work`. If that throws, later work is dropped and every
  /// `synchronize` throws the same.
  void post(Stream stream, std::function<void()> work);
  /// Ends the threads. A derived class must call it before its queues go.
  void stop() { threads_ = {}; }

 private:
  /// Returns once the stream's queue is empty.
  virtual void fence(Stream stream) = 0;

  void give(Stream stream, std::function<void()> task);
  void attempt(const std::function<void()>& work);
  std::exception_ptr failure();

  std::mutex mutex_;
  std::exception_ptr failure_;
  std::array<std::unique_ptr<WorkerThread>, stream_count> threads_;
};

}  // namespace spillway
