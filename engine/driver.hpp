#pragma once

#include <deque>

#include "engine/residency.hpp"
#include "engine/timeline.hpp"

namespace spillway {

/// A tile whose work is over.
struct FinishedTile {
  Span kernels;
  std::vector<Span> transfers;
  Index bytes_to_device = 0;
  Index bytes_to_host = 0;
  double fraction_done = 0;  ///< Of this driver's work in the pass.
};

/// One processor's part of a pass.
struct PassPart {
  const Schedule& schedule;
  const Pass& pass;
  KernelQueue& queue;
  Residency& residency;
  Index& tiles_queued;
  /// Queues what must come home after the last tile, on the download stream.
  std::function<void()> finish = [] {};
};

/// The one tile loop, for every processor and memory mode: fetch, compute and release on three
/// streams, with as many tiles in flight.
class Driver {
 public:
  using OnFinished = std::function<void(const FinishedTile&)>;
  using NextPart = std::function<const PassPart*()>;

  /// `now` is on the clock that spans are to use.
  Driver(Device& device, double now)
      : device_(device), origin_(device.record(Stream::upload)), origin_seconds_(now) {}

  /// Returns when all the part's work is over.
  ///
  /// A pass's last tiles fetch nothing and have ever less to do, and its first release nothing and
  /// have ever more. So `next` is asked for a part of the next pass, whose first tiles then join
  /// these. A few more are left in flight, and this driver must go on with them.
  void drive(const PassPart& part, const OnFinished& on_finished, const NextPart& next = {});

 private:
  /// The events on either side of some work on a stream.
  struct Bracket {
    std::unique_ptr<Event> begin;
    std::unique_ptr<Event> end;
    Range planes;
    Index bytes = 0;
  };

  struct QueuedTile {
    Index number;
    std::vector<Bracket> uploads;  ///< One for each piece.
    Bracket kernels;
    std::vector<Bracket> downloads;
  };

  void enqueue(const PassPart& part, const PassPart* next_pass);
  Bracket upload(const PassPart& part, Index piece);
  Bracket download(const PassPart& part, const PassPart* next_pass, Index piece);
  FinishedTile finish_oldest();
  template <class Enqueue>
  Bracket bracket(Stream stream, Range planes, const Enqueue& enqueue_work);

  Device& device_;
  std::unique_ptr<Event> origin_;
  double origin_seconds_;
  std::deque<QueuedTile> queue_;
};

}  // namespace spillway
