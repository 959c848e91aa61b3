#pragma once

#include <bitset>
#include <map>
#include <random>

#include "engine/device.hpp"

namespace spillway::test {

/// Where the pages of managed memory are, after the rules of NVIDIA's open-source driver. It only
/// keeps count: the bytes themselves never move.
class Paging {
 public:
  struct Counts {
    Index gpu_faults = 0;
    Index evictions = 0;
    Index read_mostly_write_backs = 0;
    Index most_trips_to_gpu = 0;  ///< By any one block.
    Index most_trips_to_host = 0;
    Index bytes_to_gpu = 0;
    Index bytes_to_host = 0;
    Index writable_blocks_on_gpu = 0;
    Index host_faults = 0;
    Index held_bytes = 0;  ///< What other jobs see taken: a block keeps its room once it has left.
  };

  /// With a seed, the block to evict is chosen at random, not by age.
  explicit Paging(std::optional<unsigned> eviction_seed);

  void set_capacity(Index bytes) { capacity_ = bytes / managed_block_bytes; }
  void advise_read_mostly(Range bytes);
  void forget(Range bytes);

  void prefetch(Direction direction, Range bytes);
  void touch_from_gpu(Range bytes);
  void touch_from_host(Range bytes);

  /// Since the last call.
  Counts take_counts();

 private:
  static constexpr Index page_bytes = 4096;
  static constexpr Index pages_per_block = managed_block_bytes / page_bytes;
  using Pages = std::bitset<pages_per_block>;

  struct Block {
    Pages on_gpu;
    Pages on_host = ~Pages();
    bool read_mostly = false;
    bool has_been_on_gpu = false;
    Index last_served = 0;  ///< Faults and prefetches refresh this; resident hits do not.
    Index trips_to_gpu = 0;
    Index trips_to_host = 0;
  };

  template <class Visit>
  void for_each_block(Range bytes, const Visit& visit);
  static Pages widened(const Pages& faulted, const Pages& present);
  void move_to_gpu(Block& block, const Pages& pages);
  void move_to_host(Block& block, const Pages& pages);
  void make_room();

  std::map<Index, Block> blocks_;
  Index capacity_ = 0;
  Index now_ = 0;
  std::optional<std::mt19937> random_;
  Counts counts_;
};

}  // namespace spillway::test
