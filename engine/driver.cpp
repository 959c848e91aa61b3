#include "engine/driver.hpp"

#include <deque>

#include "engine/profiler_range.hpp"

namespace spillway {
namespace {

/// The events on either side of one stream's work for a tile.
struct Bracket {
  std::unique_ptr<Event> begin;
  std::unique_ptr<Event> end;
  Range planes;
};

struct QueuedTile {
  Bracket upload;
  Bracket kernels;
  Bracket download;
  Index bytes_to_device = 0;
  Index bytes_to_host = 0;
  Index work = 0;
};

class Driver {
 public:
  Driver(const Schedule& schedule, Device& device)
      : schedule_(schedule), device_(device), origin_(device.record(Stream::upload)) {}

  /// One tile more than can be in flight is queued, so that no stream waits for this thread.
  bool full() const { return std::ssize(queue_) > slabs_in_flight; }
  bool empty() const { return queue_.empty(); }

  void enqueue(Index tile, const Program& program, Stage& stage, Residency& residency) {
    const ProfilerRange range("tile");
    QueuedTile queued;
    const Range fetched = schedule_.fetched(tile);
    const Range released = schedule_.released(tile);

    residency.await(fetched);
    if (std::ssize(queue_) >= slabs_in_flight) {
      // The new planes take the room that an earlier tile gives up.
      device_.wait(Stream::upload, *queue_[queue_.size() - slabs_in_flight].download.end);
    }
    queued.upload = bracket(Stream::upload, fetched, [&] {
      queued.bytes_to_device = fetched.empty() ? 0 : residency.fetch(fetched);
    });

    device_.wait(Stream::compute, *queued.upload.end);
    queued.kernels = bracket(Stream::compute, fetched, [&] {
      for (Index number = 0; number <= schedule_.stages; ++number) {
        if (const Range planes = schedule_.computed(tile, number); !planes.empty()) {
          program.enqueue(number, planes, stage);
          queued.work += number > 0 ? planes.size() : 0;
        }
      }
    });

    device_.wait(Stream::download, *queued.kernels.end);
    queued.download = bracket(Stream::download, released, [&] {
      queued.bytes_to_host = released.empty() ? 0 : residency.release(released);
    });
    queue_.push_back(std::move(queued));
  }

  FinishedTile finish_oldest() {
    const QueuedTile tile = std::move(queue_.front());
    queue_.pop_front();
    for (const Bracket* part : {&tile.upload, &tile.kernels, &tile.download}) {
      device_.synchronize(*part->end);
    }
    work_done_ += tile.work;
    return {span(Activity::upload, tile.upload),
            span(Activity::kernels, tile.kernels),
            span(Activity::download, tile.download),
            tile.bytes_to_device,
            tile.bytes_to_host,
            static_cast<double>(work_done_) / static_cast<double>(all_work_)};
  }

 private:
  template <class Enqueue>
  Bracket bracket(Stream stream, Range planes, const Enqueue& enqueue_work) {
    std::unique_ptr<Event> begin = device_.record(stream);
    enqueue_work();
    return {std::move(begin), device_.record(stream), planes};
  }

  Span span(Activity activity, const Bracket& work) {
    return {activity, device_.seconds_between(*origin_, *work.begin),
            device_.seconds_between(*origin_, *work.end), work.planes};
  }

  const Schedule& schedule_;
  Device& device_;
  std::unique_ptr<Event> origin_;
  std::deque<QueuedTile> queue_;
  Index all_work_ = std::max<Index>(schedule_.work(), 1);
  Index work_done_ = 0;
};

}  // namespace

void drive(const Schedule& schedule, const Program& program, Device& device, Stage& stage,
           Residency& residency, const std::function<void(const FinishedTile&)>& on_finished) {
  Driver driver(schedule, device);
  const Index tiles = schedule.tiles();
  Index oldest = 0;
  const auto finish_oldest = [&] {
    on_finished(driver.finish_oldest());
    residency.finished(oldest++);
  };
  for (Index tile = 0; tile < tiles; ++tile) {
    if (driver.full()) {
      finish_oldest();
    }
    driver.enqueue(tile, program, stage, residency);
  }
  while (!driver.empty()) {
    finish_oldest();
  }
}

}  // namespace spillway
