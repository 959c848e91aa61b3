#pragma once

#include "kernels/box.hpp"
#include "kernels/kokkos/executor.hpp"

namespace spillway::kokkos {

inline constexpr int block_threads = 256;

/// Calls `work(item)` for so many items, on a GPU in blocks of which `Blocks` fit a multiprocessor.
template <class Item, int Blocks = 1, class Work>
void for_each_item(const Executor& space, Item count, const Work& work) {
  using Policy = Kokkos::RangePolicy<Executor, Kokkos::IndexType<Item>,
                                     Kokkos::LaunchBounds<block_threads, Blocks>>;
  // Without the hint, a large functor goes through constant memory, for which the host waits.
  Kokkos::parallel_for(
      "spillway",
      Kokkos::Experimental::require(Policy(space, 0, count),
                                    Kokkos::Experimental::WorkItemProperty::HintLightWeight),
      work);
}

/// Gives each run of `block_threads` items an x-y tile, so that they share neighbours in a cache.
template <class Work>
struct Marches {
  Work work;
  int columns;
  int rows;
  int first_plane;
  int end_plane;
  int depth;
  int width_bits;  ///< A tile has 2^width_bits columns.
  unsigned tiles_across;
  unsigned tiles;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(unsigned item) const {
    const unsigned thread = item % block_threads;
    const unsigned block = item / block_threads;
    const unsigned tile = block % tiles;
    const auto column =
        static_cast<int>((tile % tiles_across << width_bits) + thread % (1U << width_bits));
    const auto row = static_cast<int>((tile / tiles_across * block_threads + thread) >> width_bits);
    const int first = first_plane + static_cast<int>(block / tiles) * depth;
    if (column < columns && row < rows) {
      work(column, row, first, std::min(first + depth, end_plane));
    }
  }
};

/// Calls `work(column, row, first, end)` for marches along z of at most `longest` planes, which
/// together cover a box.
template <int Blocks = 1, class Work>
void for_each_march(const Executor& space, const Box& box, Index longest, const Work& work) {
  constexpr Index blocks_to_fill_gpu = 2048;
  constexpr Index most_blocks = (Index{1} << 31) / block_threads;
  const auto power_above = [](int count) { return std::bit_ceil(static_cast<unsigned>(count)); };
  const unsigned width = std::min(
      power_above(box.columns), std::max(32U, block_threads / power_above(std::min(box.rows, 8))));
  const Index across = ceil_div(box.columns, width);
  const Index tiles = across * ceil_div(box.rows, block_threads / width);
  // A CPU takes the marches one by one, so long ones would leave its cache.
  const Index depth = std::clamp<Index>(box.planes.size() * tiles / blocks_to_fill_gpu,
                                        on_host ? 3 : 1, on_host ? 3 : longest);
  const Index batch = std::max<Index>(most_blocks / tiles, 1) * depth;
  for (Index z = box.planes.begin; z < box.planes.end; z += batch) {
    const Range planes = box.planes.clipped({z, z + batch});
    for_each_item<unsigned, Blocks>(
        space, static_cast<unsigned>(ceil_div(planes.size(), depth) * tiles * block_threads),
        Marches<Work>{work, box.columns, box.rows, static_cast<int>(planes.begin),
                      static_cast<int>(planes.end), static_cast<int>(depth),
                      std::countr_zero(width), static_cast<unsigned>(across),
                      static_cast<unsigned>(tiles)});
  }
}

}  // namespace spillway::kokkos
