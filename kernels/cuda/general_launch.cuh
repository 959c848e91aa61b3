#pragma once

#include "kernels/cuda/general.cuh"
#include "kernels/cuda/items.cuh"

namespace spillway::cuda {

/// Runs a sweep in the first of some tiles whose shared memory every GPU can give.
template <class Update, class Tile, class... Smaller>
void run_in_tiles(GeneralSweep<Update> sweep, cudaStream_t stream) {
  constexpr std::size_t most_shared_bytes = 48 << 10;
  if constexpr (sizeof(GeneralShared<Tile>) <= most_shared_bytes) {
    const Index tiles =
        ceil_div(sweep.grid.extent[0], Tile::width) * ceil_div(sweep.grid.extent[1], Tile::rows);
    for_each_march({sweep.first_plane, sweep.end_plane}, tiles, Tile::longest_march,
                   [&](Range planes, dim3 blocks, int depth) {
                     sweep.first_plane = static_cast<int>(planes.begin);
                     sweep.end_plane = static_cast<int>(planes.end);
                     launch(general_kernel<Tile>, blocks, Tile::threads, stream, sweep, depth);
                   });
  } else if constexpr (sizeof...(Smaller) > 0) {
    run_in_tiles<Update, Smaller...>(sweep, stream);
  } else {
    run(UntiledSweep<Update>{sweep}, stream);
  }
}

template <class Update>
void run(const GeneralSweep<Update>& sweep, cudaStream_t stream) {
  if (sweep.grid.extent[1] == 1) {
    run_in_tiles<Update, GeneralTile<Update, 128, 1>>(sweep, stream);
  } else {
    run_in_tiles<Update, GeneralTile<Update, 32, 8>, GeneralTile<Update, 16, 8>>(sweep, stream);
  }
}

}  // namespace spillway::cuda
