#include "engine/file_residency.hpp"

namespace spillway {
namespace {

/// Moves those of `planes` that each array's `box` has, on a thread of its own.
template <class Move>
std::future<Index> start_transfer(const std::vector<const StoredArray*>& arrays,
                                  ArrayView StoredArray::*box, Range planes, Move move) {
  const auto transfer = [&arrays, box, planes, move] {
    Index bytes = 0;
    for (const StoredArray* array : arrays) {
      (array->*box).for_each_run(planes, [&](Range run, std::byte* data) {
        std::invoke(move, *array->file, Strips{run, {0, array->plane_bytes}}, data);
        bytes += run.size() * array->plane_bytes;
      });
    }
    return bytes;
  };
  return std::async(planes.empty() ? std::launch::deferred : std::launch::async, transfer);
}

}  // namespace

FileResidency::FileResidency(const Storage& storage, Device& device,
                             std::span<const Traffic> traffic, const Schedule& schedule,
                             Timeline& timeline)
    : fetched_(storage.arrays_in(traffic, &Traffic::fetched)),
      written_(storage.arrays_in(traffic, &Traffic::written)),
      device_(device),
      schedule_(schedule),
      timeline_(timeline) {
  for (Index tile = 0; tile < slabs_beside_file; ++tile) {
    start_read(tile);
  }
}

void FileResidency::start_read(Index tile) {
  reads_.push_back(
      start_transfer(fetched_, &StoredArray::inbox, schedule_.fetched(tile), &PlaneFile::read));
}

Range FileResidency::results_of(Range released) const {
  return released.clipped(schedule_.results());
}

Index FileResidency::await_oldest(Transfers& transfers) {
  Index bytes = 0;
  timeline_.time(Activity::waiting_for_disk, [&] { bytes = transfers.front().get(); });
  transfers.pop_front();
  return bytes;
}

void FileResidency::await(Range /*planes*/) {
  bytes_read_ += await_oldest(reads_);
  if (++tiles_awaited_ > slabs_beside_file) {
    bytes_written_ += await_oldest(writes_);  // This tile's results take that one's room.
  }
}

Index FileResidency::fetch(Range planes) {
  Index bytes = 0;
  for (const StoredArray* array : fetched_) {
    bytes += copy_planes(device_, Stream::upload, Direction::to_device, array->ring, array->inbox,
                         planes);
  }
  return bytes;
}

Index FileResidency::release(Range planes) {
  Index bytes = 0;
  for (const StoredArray* array : written_) {
    bytes += copy_planes(device_, Stream::download, Direction::to_host, array->outbox, array->ring,
                         results_of(planes));
  }
  return bytes;
}

void FileResidency::finished(Index tile) {
  writes_.push_back(start_transfer(written_, &StoredArray::outbox,
                                   results_of(schedule_.released(tile)), &PlaneFile::write));
  start_read(tile + slabs_beside_file);
}

void FileResidency::finish() {
  while (!writes_.empty()) {
    bytes_written_ += await_oldest(writes_);
  }
}

}  // namespace spillway
