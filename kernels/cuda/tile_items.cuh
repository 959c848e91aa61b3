#pragma once

#include "kernels/placed_items.hpp"

namespace spillway::cuda {

/// All of a block's threads call this once they have stored a tile: some `columns` of one group
/// of rows. It runs the items that lie there.
template <class Items>
__device__ void run_items_of_tile(const Items& items, Range columns, int group, int z,
                                  Index pitch) {
  const Range here = items.items_in(z, group);
  if (here.empty()) {
    return;
  }
  __syncthreads();
#pragma unroll 1
  for (Index item = here.begin + threadIdx.x; item < here.end; item += blockDim.x) {
    if (columns.contains(static_cast<unsigned>(items.offset_of(item)) %
                         static_cast<unsigned>(pitch))) {
      items(item);
    }
  }
}

}  // namespace spillway::cuda
