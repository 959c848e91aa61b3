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

  void enqueue(const Leg& leg, Index tile, const Leg* rider) {
    const ProfilerRange range("tile");
    const Index rider_tile = tile - schedule_.fetching_tiles();
    const Leg& fetcher = rider != nullptr ? *rider : leg;
    const Range fetched = fetcher.schedule.fetched(rider != nullptr ? rider_tile : tile);
    const Range released = schedule_.released(tile);
    QueuedTile queued{.work = work_in(tile)};

    leg.residency.await(schedule_.fetched(tile));
    if (std::ssize(queue_) >= slabs_in_flight) {
      // The new planes take the room that an earlier tile gives up.
      device_.wait(Stream::upload, *queue_[queue_.size() - slabs_in_flight].download.end);
    }
    queued.upload = bracket(Stream::upload, fetched, [&] {
      queued.bytes_to_device = fetched.empty() ? 0 : fetcher.residency.fetch(fetched);
    });

    device_.wait(Stream::compute, *queued.upload.end);
    queued.kernels = bracket(Stream::compute, fetched, [&] {
      compute(leg, tile);
      if (rider != nullptr) {
        compute(*rider, rider_tile);
      }
    });

    device_.wait(Stream::download, *queued.kernels.end);
    queued.download = bracket(Stream::download, released, [&] {
      queued.bytes_to_host = released.empty() ? 0 : leg.residency.release(released);
      if (const Range own = rider != nullptr ? rider->schedule.released(rider_tile) : Range{};
          !own.empty()) {
        queued.bytes_to_host += rider->residency.release(own);
      }
    });
    queue_.push_back(std::move(queued));
  }

  /// Counts a tile that rode in the pass before.
  void skip(Index tile) { work_done_ += work_in(tile); }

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
  static void compute(const Leg& leg, Index tile) {
    for (Index number = 0; number <= leg.schedule.stages; ++number) {
      if (const Range planes = leg.schedule.computed(tile, number); !planes.empty()) {
        leg.program.enqueue(number, planes, leg.stage);
      }
    }
  }

  Index work_in(Index tile) const {
    Index planes = 0;
    for (Index number = 1; number <= schedule_.stages; ++number) {
      planes += schedule_.computed(tile, number).size();
    }
    return planes;
  }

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

void drive(Device& device, const Leg& leg,
           const std::function<void(const FinishedTile&)>& on_finished,
           const std::function<const Leg*()>& next) {
  Driver driver(leg.schedule, device);
  Index oldest = 0;
  for (; oldest < leg.first_tile; ++oldest) {
    driver.skip(oldest);
  }
  const auto finish_oldest = [&] {
    on_finished(driver.finish_oldest());
    leg.residency.finished(oldest++);
  };
  const Leg* rider = nullptr;
  for (Index tile = leg.first_tile; tile < leg.schedule.tiles(); ++tile) {
    if (driver.full()) {
      finish_oldest();
    }
    if (next && tile == leg.schedule.fetching_tiles()) {
      rider = next();
    }
    driver.enqueue(leg, tile, rider);
  }
  while (!driver.empty()) {
    finish_oldest();
  }
}

}  // namespace spillway
