#include "engine/homes.hpp"

#include <limits>

namespace spillway {
namespace {

std::byte* home_of(const StoredArray& array, Range planes) {
  return array.home.ring.plane(static_cast<int>(planes.begin));
}

}  // namespace

Homes::Homes(const Workload& workload, const Plan& plan, const Storage& storage, Device& device,
             Device& host, Ranks& ranks)
    : workload_(workload),
      plan_(plan),
      storage_(storage),
      device_(device),
      host_(host),
      ranks_(ranks),
      message_bytes_(ranks.least(in_place() ? std::numeric_limits<Index>::max()
                                            : std::ssize(storage.transfer_buffer()))) {}

Index Homes::planes_at_once(const StoredArray& array) const {
  return in_place() ? array.planes.size()
                    : std::ssize(storage_.transfer_buffer()) / array.plane_bytes;
}

std::span<std::byte> Homes::room(const StoredArray& array, Range planes, int buffer) const {
  if (planes.empty()) {
    return {};
  }
  return {in_place() ? home_of(array, planes) : storage_.transfer_buffer(buffer).data(),
          static_cast<std::size_t>(planes.size() * array.plane_bytes)};
}

std::span<const std::byte> Homes::fetch(const StoredArray& array, Range planes) {
  const std::span<std::byte> data = room(array, planes);
  if (in_place() || planes.empty()) {
    return data;
  }
  if (array.file) {
    array.file->read(planes, data.data());
  } else {
    device_.copy(Stream::compute, Direction::to_host, data.data(), home_of(array, planes),
                 std::ssize(data));
    device_.synchronize();
  }
  return data;
}

void Homes::store(const StoredArray& array, Range planes, std::span<const std::byte> data) {
  if (in_place() || planes.empty()) {
    return;
  }
  if (array.file) {
    array.file->write(planes, data.data());
  } else {
    device_.copy(Stream::upload, Direction::to_device, home_of(array, planes), data.data(),
                 std::ssize(data));
    device_.synchronize();
  }
}

void Homes::write(const StoredArray& array, Range planes, const FillPlanes& fill) {
  const Range owned = planes.clipped(workload_.owned());
  for (Index z = owned.begin; z < owned.end; z += planes_at_once(array)) {
    const Range part = owned.clipped({z, z + planes_at_once(array)});
    fill(part, room(array, part).data());
    store(array, part, room(array, part));
  }
}

void Homes::read(const StoredArray& array, Range planes, const VisitPlanes& visit) {
  for (Index z = planes.begin; z < planes.end; z += planes_at_once(array)) {
    const Range part = planes.clipped({z, z + planes_at_once(array)});
    visit(part, fetch(array, part).data());
  }
}

void Homes::fill_ghosts(const StoredArray& array, const Lean& lean) {
  if (ranks_.size() > 1) {
    exchange(array, 1, lean.last.rise);
    exchange(array, -1, lean.last.lag);
    return;
  }
  const Range domain = workload_.domain(lean).clipped(array.planes);
  wrap_round(array, {domain.begin, 0});
  wrap_round(array, {workload_.planes, domain.end});
}

void Homes::wrap_round(const StoredArray& array, Range ghosts) {
  const Index period = workload_.planes;
  for (Index z = ghosts.begin; z < ghosts.end;) {
    const Index first = wrap(z, period);
    const Index count =
        std::min({ghosts.end - z, period - first, array.file ? planes_at_once(array) : period});
    const Range source{first, first + count};
    const Range target{z, z + count};
    if (array.file) {
      store(array, target, fetch(array, source));
    } else {
      (plan_.memory == MemoryMode::device ? device_ : host_)
          .copy(Stream::compute, Direction::within_device, home_of(array, target),
                home_of(array, source), count * array.plane_bytes);
    }
    z += count;
  }
}

/// Sends planes to the next rank in a `direction`, and takes as many ghosts from the other side.
void Homes::exchange(const StoredArray& array, int direction, Index depth) {
  const Range owned = workload_.owned();
  const bool upwards = direction > 0;
  const Index at_once = std::min(depth, message_bytes_ / array.plane_bytes);
  for (Index done = 0; done < depth; done += at_once) {
    const auto part_from = [&](Index first, bool has_neighbour) {
      const Range part{first + done, first + std::min(done + at_once, depth)};
      return has_neighbour ? part.clipped(array.planes) : Range{};
    };
    const Range own = upwards ? part_from(owned.end - depth, workload_.ghosts_above())
                              : part_from(owned.begin, workload_.ghosts_below());
    const Range ghosts = upwards ? part_from(owned.begin - depth, workload_.ghosts_below())
                                 : part_from(owned.end, workload_.ghosts_above());
    ranks_.shift(direction, fetch(array, own), room(array, ghosts, 1));
    store(array, ghosts, room(array, ghosts, 1));
  }
}

}  // namespace spillway
