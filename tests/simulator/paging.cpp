#include "tests/simulator/paging.hpp"

#include <stdexcept>
#include <utility>

namespace spillway::test {

Paging::Paging(std::optional<unsigned> eviction_seed) {
  if (eviction_seed) {
    random_.emplace(*eviction_seed);
  }
}

/// Rounds outwards to pages, as prefetches do.
template <class Visit>
void Paging::for_each_block(Range bytes, const Visit& visit) {
  const Range pages{bytes.begin / page_bytes, ceil_div(bytes.end, page_bytes)};
  for (Index block = pages.begin / pages_per_block; block * pages_per_block < pages.end; ++block) {
    const Range own = pages.clipped({block * pages_per_block, (block + 1) * pages_per_block});
    visit(blocks_[block], ~Pages() >> (pages_per_block - own.size())
                                          << (own.begin % pages_per_block));
  }
}

/// A fault takes its 64 KiB, and then the whole block once most of that is present.
Paging::Pages Paging::widened(const Pages& faulted, const Pages& present) {
  constexpr Index group = (Index{64} << 10) / page_bytes;
  Pages taken;
  for (Index first = 0; first < pages_per_block; first += group) {
    const Pages neighbours = ~Pages() >> (pages_per_block - group) << first;
    taken |= (faulted & neighbours).any() ? neighbours : Pages();
  }
  return 100 * (taken | present).count() > 51 * pages_per_block ? ~Pages() : taken;
}

void Paging::advise_read_mostly(Range bytes) {
  for_each_block(bytes, [](Block& block, const Pages&) { block.read_mostly = true; });
}

void Paging::forget(Range bytes) {
  blocks_.erase(blocks_.lower_bound(bytes.begin / managed_block_bytes),
                blocks_.lower_bound(ceil_div(bytes.end, managed_block_bytes)));
}

void Paging::prefetch(Direction direction, Range bytes) {
  for_each_block(bytes, [&](Block& block, const Pages& pages) {
    direction == Direction::to_device ? move_to_gpu(block, pages) : move_to_host(block, pages);
  });
}

void Paging::touch_from_gpu(Range bytes) {
  for_each_block(bytes, [&](Block& block, const Pages& pages) {
    if (const Pages missing = pages & ~block.on_gpu; missing.any()) {
      ++counts_.gpu_faults;
      move_to_gpu(block, widened(missing, block.on_gpu));
    }
  });
}

void Paging::touch_from_host(Range bytes) {
  for_each_block(bytes, [&](Block& block, const Pages& pages) {
    if (const Pages missing = pages & ~block.on_host; missing.any()) {
      ++counts_.host_faults;
      move_to_host(block, widened(missing, block.on_host));
    }
  });
}

void Paging::move_to_gpu(Block& block, const Pages& pages) {
  if (block.on_gpu.none()) {
    make_room();
  }
  const auto moved = static_cast<Index>((pages & ~block.on_gpu).count());
  block.trips_to_gpu += moved > 0 ? 1 : 0;
  counts_.bytes_to_gpu += moved * page_bytes;
  block.on_gpu |= pages;
  block.has_been_on_gpu = true;
  block.on_host &= block.read_mostly ? ~Pages() : ~pages;
  block.last_served = ++now_;
}

void Paging::move_to_host(Block& block, const Pages& pages) {
  const auto moved = static_cast<Index>((pages & ~block.on_host).count());
  block.trips_to_host += moved > 0 ? 1 : 0;
  counts_.bytes_to_host += moved * page_bytes;
  counts_.read_mostly_write_backs += block.read_mostly && moved > 0 ? 1 : 0;
  block.on_host |= pages;
  block.on_gpu &= block.read_mostly ? ~Pages() : ~pages;
}

/// A vacated block gives way at once. Evicting copies back every page that has no duplicate, clean
/// too.
void Paging::make_room() {
  std::vector<Block*> resident;
  for (auto& entry : blocks_) {
    if (entry.second.on_gpu.any()) {
      resident.push_back(&entry.second);
    }
  }
  if (capacity_ < 1) {
    throw std::logic_error("device allocations leave no room for managed memory");
  }
  if (std::ssize(resident) < capacity_) {
    return;
  }
  Block* victim = random_ ? resident[(*random_)() % resident.size()]
                          : *std::min_element(resident.begin(), resident.end(), [](auto a, auto b) {
                              return a->last_served < b->last_served;
                            });
  ++counts_.evictions;
  move_to_host(*victim, ~Pages());
  victim->on_gpu.reset();
}

Paging::Counts Paging::take_counts() {
  for (auto& entry : blocks_) {
    Block& block = entry.second;
    counts_.most_trips_to_gpu =
        std::max(counts_.most_trips_to_gpu, std::exchange(block.trips_to_gpu, 0));
    counts_.most_trips_to_host =
        std::max(counts_.most_trips_to_host, std::exchange(block.trips_to_host, 0));
    counts_.writable_blocks_on_gpu += !block.read_mostly && block.on_gpu.any() ? 1 : 0;
    counts_.held_bytes += block.has_been_on_gpu ? managed_block_bytes : 0;
  }
  // The room of a block that has left is the first to be taken again.
  counts_.held_bytes = std::min(counts_.held_bytes, capacity_ * managed_block_bytes);
  return std::exchange(counts_, {});
}

}  // namespace spillway::test
