#include "engine/driver.hpp"

#include "engine/profiler_range.hpp"

namespace spillway {
namespace {

void compute_next_tile(const PassPart& part) {
  const std::span<const PassStage> stages = part.pass.stages();
  for (Index number = 0; number < std::ssize(stages); ++number) {
    if (const Range planes = part.schedule.computed(part.tiles_queued, stages[number]);
        !planes.empty()) {
      part.queue.begin_stage(part.pass.uses_of(number), planes);
      part.pass.enqueue(number, part.queue);
    }
  }
  part.queue.flush();
}

Index release_piece(const PassPart& part, Index piece) {
  const Range planes = part.schedule.released(part.tiles_queued, piece);
  return planes.empty() ? 0 : part.residency.release(planes);
}

}  // namespace

template <class Enqueue>
Driver::Bracket Driver::bracket(Stream stream, Range planes, const Enqueue& enqueue_work) {
  std::unique_ptr<Event> begin = device_.record(stream);
  const Index bytes = enqueue_work();
  return {std::move(begin), device_.record(stream), planes, bytes};
}

Driver::Bracket Driver::upload(const PassPart& part, Index piece) {
  // New planes take the room of the piece that is two slabs and one piece before them.
  const Index tiles_back = piece > 0 ? 2 : 3;
  if (std::ssize(queue_) >= tiles_back) {
    const std::vector<Bracket>& downloads = queue_[queue_.size() - tiles_back].downloads;
    device_.wait(Stream::upload, *(piece > 0 ? downloads[piece - 1] : downloads.back()).end);
  }
  const Range planes = part.schedule.fetched(part.tiles_queued, piece);
  return bracket(Stream::upload, planes,
                 [&] { return planes.empty() ? 0 : part.residency.fetch(planes); });
}

Driver::Bracket Driver::download(const PassPart& part, const PassPart* next_pass, Index piece) {
  const Schedule& schedule = part.schedule;
  return bracket(Stream::download, schedule.released(part.tiles_queued, piece), [&] {
    if (part.tiles_queued + 1 == schedule.tiles() && piece == 0) {
      part.finish();
    }
    return release_piece(part, piece) +
           (next_pass != nullptr ? release_piece(*next_pass, piece) : 0);
  });
}

void Driver::enqueue(const PassPart& part, const PassPart* next_pass) {
  const ProfilerRange range("tile");
  const PassPart& fetcher = next_pass != nullptr ? *next_pass : part;
  QueuedTile tile{part.tiles_queued};

  part.residency.await(part.schedule.fetched(tile.number));
  for (Index piece = 0; piece < part.schedule.pieces(); ++piece) {
    tile.uploads.push_back(upload(fetcher, piece));
  }

  device_.wait(Stream::compute, *tile.uploads.back().end);
  tile.kernels = bracket(Stream::compute, fetcher.schedule.fetched(fetcher.tiles_queued), [&] {
    compute_next_tile(part);
    if (next_pass != nullptr) {
      compute_next_tile(*next_pass);
    }
    return 0;
  });

  device_.wait(Stream::download, *tile.kernels.end);
  for (Index piece = 0; piece < part.schedule.pieces(); ++piece) {
    tile.downloads.push_back(download(part, next_pass, piece));
  }
  queue_.push_back(std::move(tile));
  ++part.tiles_queued;
  if (next_pass != nullptr) {
    ++next_pass->tiles_queued;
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

void Driver::drive(const PassPart& part, const OnFinished& on_finished, const NextPart& next) {
  const Schedule& schedule = part.schedule;
  const double all_work = std::max(schedule.work(), 1.0);
  double work_done = 0;
  Index tiles_done = 0;
  const auto finish = [&] {
    const Index number = queue_.front().number;
    FinishedTile tile = finish_oldest();
    for (; tiles_done <= number; ++tiles_done) {
      work_done += schedule.work(tiles_done);
    }
    tile.fraction_done = work_done / all_work;
    on_finished(tile);
    part.residency.finished(number);
  };

  const PassPart* next_pass = nullptr;
  bool may_ask = static_cast<bool>(next);
  while (tiles_done < schedule.tiles()) {
    // One tile more than can be in flight is queued, so that no stream waits for this thread.
    const bool has_room = std::ssize(queue_) <= slabs_in_flight;
    if (has_room && may_ask && part.tiles_queued == schedule.fetching_tiles()) {
      next_pass = next();
      may_ask = false;
    }
    if (has_room && part.tiles_queued < schedule.tiles()) {
      enqueue(part, next_pass);
    } else if (has_room && next_pass != nullptr &&
               next_pass->tiles_queued + 1 < next_pass->schedule.fetching_tiles()) {
      enqueue(*next_pass, nullptr);
    } else {
      finish();
    }
  }
}

}  // namespace spillway
