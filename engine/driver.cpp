#include "engine/driver.hpp"

#include "engine/profiler_range.hpp"

namespace spillway {
namespace {

void compute_next_tile(const Leg& leg) {
  for (Index number = 0; number <= leg.schedule.stages; ++number) {
    if (const Range planes = leg.schedule.computed(leg.tiles_queued, number); !planes.empty()) {
      leg.program.enqueue(number, planes, leg.stage);
    }
  }
}

Index release_piece(const Leg& leg, Index piece) {
  const Range planes = leg.schedule.released(leg.tiles_queued, piece);
  return planes.empty() ? 0 : leg.residency.release(planes);
}

}  // namespace

template <class Enqueue>
Driver::Bracket Driver::bracket(Stream stream, Range planes, const Enqueue& enqueue_work) {
  std::unique_ptr<Event> begin = device_.record(stream);
  const Index bytes = enqueue_work();
  return {std::move(begin), device_.record(stream), planes, bytes};
}

Driver::Bracket Driver::upload(const Leg& leg, Index piece) {
  // New planes take the room of the piece that is two slabs and one piece before them.
  const Index tiles_back = piece > 0 ? 2 : 3;
  if (std::ssize(queue_) >= tiles_back) {
    const std::vector<Bracket>& downloads = queue_[queue_.size() - tiles_back].downloads;
    device_.wait(Stream::upload, *(piece > 0 ? downloads[piece - 1] : downloads.back()).end);
  }
  const Range planes = leg.schedule.fetched(leg.tiles_queued, piece);
  return bracket(Stream::upload, planes,
                 [&] { return planes.empty() ? 0 : leg.residency.fetch(planes); });
}

Driver::Bracket Driver::download(const Leg& leg, const Leg* rider, Index piece) {
  const Schedule& schedule = leg.schedule;
  return bracket(Stream::download, schedule.released(leg.tiles_queued, piece), [&] {
    if (leg.tiles_queued + 1 == schedule.tiles() && piece == 0) {
      leg.finish();
    }
    return release_piece(leg, piece) + (rider != nullptr ? release_piece(*rider, piece) : 0);
  });
}

void Driver::enqueue(const Leg& leg, const Leg* rider) {
  const ProfilerRange range("tile");
  const Leg& fetcher = rider != nullptr ? *rider : leg;
  QueuedTile tile{leg.tiles_queued};

  leg.residency.await(leg.schedule.fetched(tile.number));
  for (Index piece = 0; piece < leg.schedule.pieces(); ++piece) {
    tile.uploads.push_back(upload(fetcher, piece));
  }

  device_.wait(Stream::compute, *tile.uploads.back().end);
  tile.kernels = bracket(Stream::compute, fetcher.schedule.fetched(fetcher.tiles_queued), [&] {
    compute_next_tile(leg);
    if (rider != nullptr) {
      compute_next_tile(*rider);
    }
    return 0;
  });

  device_.wait(Stream::download, *tile.kernels.end);
  for (Index piece = 0; piece < leg.schedule.pieces(); ++piece) {
    tile.downloads.push_back(download(leg, rider, piece));
  }
  queue_.push_back(std::move(tile));
  ++leg.tiles_queued;
  if (rider != nullptr) {
    ++rider->tiles_queued;
  }
}

FinishedTile Driver::finish_oldest() {
  QueuedTile tile = std::move(queue_.front());
  queue_.pop_front();
  for (const Bracket* last : {&tile.uploads.back(), &tile.kernels, &tile.downloads.back()}) {
    device_.synchronize(*last->end);
  }
  const auto seconds_at = [&](const std::unique_ptr<Event>& event) {
    return origin_seconds_ + device_.seconds_between(*origin_, *event);
  };
  const auto span = [&](Activity activity, const Bracket& work) {
    return Span{activity, seconds_at(work.begin), seconds_at(work.end), work.planes};
  };
  FinishedTile finished{span(Activity::kernels, tile.kernels)};
  const auto add = [&](Activity activity, const std::vector<Bracket>& pieces, Index& bytes) {
    for (const Bracket& piece : pieces) {
      if (piece.bytes > 0) {
        finished.transfers.push_back(span(activity, piece));
        bytes += piece.bytes;
      }
    }
  };
  add(Activity::upload, tile.uploads, finished.bytes_to_device);
  add(Activity::download, tile.downloads, finished.bytes_to_host);
  // A GPU gives times in single precision, so the origin must keep up.
  origin_seconds_ = seconds_at(tile.uploads.front().begin);
  origin_ = std::move(tile.uploads.front().begin);
  return finished;
}

void Driver::drive(const Leg& leg, const OnFinished& on_finished, const NextLeg& next) {
  const Schedule& schedule = leg.schedule;
  const auto all_work = static_cast<double>(std::max<Index>(schedule.work(), 1));
  Index work_done = 0;
  Index tiles_done = 0;
  const auto finish = [&] {
    const Index number = queue_.front().number;
    FinishedTile tile = finish_oldest();
    for (; tiles_done <= number; ++tiles_done) {
      work_done += schedule.work(tiles_done);
    }
    tile.fraction_done = static_cast<double>(work_done) / all_work;
    on_finished(tile);
    leg.residency.finished(number);
  };

  const Leg* rider = nullptr;
  bool may_ask = static_cast<bool>(next);
  while (tiles_done < schedule.tiles()) {
    // One tile more than can be in flight is queued, so that no stream waits for this thread.
    const bool has_room = std::ssize(queue_) <= slabs_in_flight;
    if (has_room && may_ask && leg.tiles_queued == schedule.fetching_tiles()) {
      rider = next();
      may_ask = false;
    }
    if (has_room && leg.tiles_queued < schedule.tiles()) {
      enqueue(leg, rider);
    } else if (has_room && rider != nullptr &&
               rider->tiles_queued + 1 < rider->schedule.fetching_tiles()) {
      enqueue(*rider, nullptr);
    } else {
      finish();
    }
  }
}

}  // namespace spillway
