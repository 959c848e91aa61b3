#include "engine/homes.hpp"

#include <limits>

namespace spillway {
namespace {

StripsAt<std::byte> home_of(const StoredArray& array, const Strips& strips) {
  return {array.home.ring.plane(static_cast<int>(strips.planes.begin)) + strips.bytes.begin,
          array.plane_bytes};
}

Strips whole(const StoredArray& array, Range planes) {
  return {planes, {0, array.plane_bytes}};
}

}  // namespace

Homes::Homes(const Workload& workload, const Plan& plan, const Storage& storage, Device& device,
             Device& host, ManagedBlocks* blocks, Ranks& ranks)
    : workload_(workload),
      plan_(plan),
      storage_(storage),
      device_(device),
      host_(host),
      blocks_(blocks),
      ranks_(ranks),
      message_bytes_(ranks.least(storage.transfer_buffer().empty()
                                     ? std::numeric_limits<Index>::max()
                                     : std::ssize(storage.transfer_buffer()))) {}

Index Homes::planes_at_once(const Strips& strips) const {
  return in_place() ? strips.planes.size()
                    : std::ssize(storage_.transfer_buffer()) / strips.bytes.size();
}

StripsAt<std::byte> Homes::room(const StoredArray& array, const Strips& strips, std::byte* buffer) {
  if (!in_place() || strips.planes.empty()) {
    return {buffer, strips.bytes.size()};
  }
  if (blocks_ != nullptr) {
    blocks_->bring_home(array, strips.planes);
  }
  return home_of(array, strips);
}

void Homes::copy_with_device(Direction direction, StripsAt<std::byte> to, StripsAt<std::byte> from,
                             const Strips& strips) {
  if (to.stride == from.stride) {
    device_.copy(Stream::compute, direction, to.first, from.first, strips.size());
  } else {
    device_.copy_strips(Stream::compute, direction, to, {from.first, from.stride}, strips);
  }
  device_.synchronize();
}

StripsAt<std::byte> Homes::fetch(const StoredArray& array, const Strips& strips) {
  const StripsAt<std::byte> data = room(array, strips, storage_.transfer_buffer().data());
  if (array.file) {
    array.file->read(strips, data.first);
  } else if (!in_place() && !strips.planes.empty()) {
    copy_with_device(Direction::to_host, data, home_of(array, strips), strips);
  }
  return data;
}

void Homes::store(const StoredArray& array, const Strips& strips, StripsAt<std::byte> data) {
  if (array.file) {
    array.file->write(strips, data.first);
  } else if (!in_place() && !strips.planes.empty()) {
    copy_with_device(Direction::to_device, home_of(array, strips), data, strips);
  }
}

void Homes::write(const StoredArray& array, const Strips& strips, const FillStrips& fill) {
  const Range owned = strips.planes.clipped(workload_.owned());
  const Index at_once = planes_at_once(strips);
  for (Index z = owned.begin; z < owned.end; z += at_once) {
    const Strips part{owned.clipped({z, z + at_once}), strips.bytes};
    const StripsAt<std::byte> data = room(array, part, storage_.transfer_buffer().data());
    fill(part, data);
    store(array, part, data);
  }
}

void Homes::write_by_rows(const StoredArray& array, Index row_bytes, const FillStrips& fill) {
  const Range owned = array.planes.clipped(workload_.owned());
  // A disk needs long strips.
  const std::span<std::byte> buffer = std::ranges::max(
      storage_.transfer_buffer(), array.idle_memory(), {}, &std::span<std::byte>::size);
  const Index most = in_place() ? whole(array, owned).size() : std::ssize(buffer);
  const Index width =
      std::clamp(most / owned.size() / row_bytes * row_bytes, row_bytes, array.plane_bytes);
  for (Index first = 0; first < array.plane_bytes; first += width) {
    for (Index z = owned.begin; z < owned.end; z += most / width) {
      const Strips part{owned.clipped({z, z + most / width}),
                        {first, std::min(first + width, array.plane_bytes)}};
      const StripsAt<std::byte> data = room(array, part, buffer.data());
      fill(part, data);
      store(array, part, data);
    }
  }
}

void Homes::read(const StoredArray& array, const Strips& strips, const VisitStrips& visit) {
  const Index at_once = planes_at_once(strips);
  for (Index z = strips.planes.begin; z < strips.planes.end; z += at_once) {
    const Strips part{strips.planes.clipped({z, z + at_once}), strips.bytes};
    const StripsAt<std::byte> data = fetch(array, part);
    visit(part.planes, {data.first, data.stride});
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
    const Index count = std::min({ghosts.end - z, period - first,
                                  array.file ? planes_at_once(whole(array, ghosts)) : period});
    const Strips source = whole(array, {first, first + count});
    const Strips target = whole(array, {z, z + count});
    if (array.file) {
      store(array, target, fetch(array, source));
    } else if (in_place()) {
      host_.copy(Stream::compute, Direction::within_device, room(array, target, nullptr).first,
                 fetch(array, source).first, source.size());
    } else {
      device_.copy(Stream::compute, Direction::within_device, home_of(array, target).first,
                   home_of(array, source).first, source.size());
    }
    z += count;
  }
}

void Homes::pass_on(const StoredArray& array, int direction, Range own, Range ghosts) {
  const Strips leaving = whole(array, own);
  const Strips coming = whole(array, ghosts);
  std::byte* const inbox = storage_.transfer_buffer(1).data();
  std::byte* sent = fetch(array, leaving).first;
  const StripsAt<std::byte> target = room(array, coming, inbox);
  // MPI may remember where a buffer's pages lay, and managed pages move.
  const bool is_managed = plan_.memory == MemoryMode::managed;
  if (is_managed && !own.empty()) {
    host_.copy(Stream::compute, Direction::within_device, storage_.transfer_buffer().data(), sent,
               leaving.size());
    sent = storage_.transfer_buffer().data();
  }
  ranks_.shift(direction, std::span(sent, leaving.size()),
               std::span(is_managed ? inbox : target.first, coming.size()));
  if (is_managed && !ghosts.empty()) {
    host_.copy(Stream::compute, Direction::within_device, target.first, inbox, coming.size());
  }
  store(array, coming, target);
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
    pass_on(array, direction, own, ghosts);
  }
}

}  // namespace spillway
