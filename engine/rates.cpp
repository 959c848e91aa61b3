#include "engine/rates.hpp"

#include <limits>

namespace spillway {
namespace {

/// The least time that the work queued by `enqueue` took in a few tries.
template <class Enqueue>
double best_seconds(Device& device, Stream stream, const Enqueue& enqueue) {
  double best = std::numeric_limits<double>::infinity();
  for (int attempt = 0; attempt < 8; ++attempt) {
    const std::unique_ptr<Event> start = device.record(stream);
    enqueue();
    const std::unique_ptr<Event> end = device.record(stream);
    device.synchronize();
    best = std::min(best, device.seconds_between(*start, *end));
  }
  return best;
}

/// Zeros can move faster than data.
void fill_with_noise(std::byte* memory, Index bytes) {
  for (Index i = 0; i < bytes; ++i) {
    memory[i] = static_cast<std::byte>(i * 2654435761 >> 13);
  }
}

}  // namespace

Rates measure_rates(Device& device, Index bytes) {
  const Index link_bytes = std::min(bytes, least_probe_bytes);
  const Buffer first = device.allocate(Space::device, bytes);
  const Buffer second = device.allocate(Space::device, bytes);
  const Buffer outgoing = device.allocate(Space::pinned, link_bytes);
  const Buffer incoming = device.allocate(Space::pinned, link_bytes);
  const Drain drain(device);

  fill_with_noise(outgoing.get(), link_bytes);
  for (Index at = 0; at < bytes; at += link_bytes) {
    device.copy(Stream::compute, Direction::to_device, &first[at], outgoing.get(),
                std::min(link_bytes, bytes - at));
  }
  const double copy_seconds = best_seconds(device, Stream::compute, [&] {
    device.copy(Stream::compute, Direction::within_device, second.get(), first.get(), bytes);
  });
  const double link_seconds = best_seconds(device, Stream::upload, [&] {
    device.copy(Stream::download, Direction::to_host, incoming.get(), second.get(), link_bytes);
    device.copy(Stream::upload, Direction::to_device, first.get(), outgoing.get(), link_bytes);
  });
  const double lone_seconds = best_seconds(device, Stream::upload, [&] {
    device.copy(Stream::upload, Direction::to_device, first.get(), outgoing.get(), link_bytes);
  });
  return {2 * static_cast<double>(bytes) / copy_seconds,
          static_cast<double>(link_bytes) / link_seconds,
          static_cast<double>(link_bytes) / lone_seconds};
}

double measure_migration(Device& device, Index room) {
  const Index bytes = std::clamp(room / 3 / managed_block_bytes * managed_block_bytes,
                                 managed_block_bytes, least_probe_bytes);
  Buffer coming = device.allocate(Space::managed, bytes);
  Buffer leaving = device.allocate(Space::managed, bytes);
  const Buffer work = device.allocate(Space::device, bytes);
  const Drain drain(device);
  fill_with_noise(coming.get(), bytes);
  fill_with_noise(leaving.get(), bytes);
  device.prefetch(Stream::upload, Direction::to_device, leaving.get(), bytes);
  device.synchronize();
  // As in a pass, one leaves behind other work while the other comes on an idle stream.
  const double seconds = best_seconds(device, Stream::upload, [&] {
    device.synchronize();
    device.copy(Stream::download, Direction::within_device, work.get(), &work[bytes / 2],
                bytes / 2);
    device.prefetch(Stream::download, Direction::to_host, leaving.get(), bytes);
    device.prefetch(Stream::upload, Direction::to_device, coming.get(), bytes);
    device.wait(Stream::upload, *device.record(Stream::download));
    std::swap(coming, leaving);
  });
  return static_cast<double>(bytes) / seconds;
}

}  // namespace spillway
