#pragma once

#include "kernels/cuda/general.cuh"
#include "kernels/cuda/general_direct.cuh"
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

template <class Tile>
void run_directly(GeneralSweep<typename Tile::Update> sweep, cudaStream_t stream) {
  constexpr Index most_blocks = 65535;  // CUDA's limit on a grid's y and z.
  // Blocks go through a launch's planes before its bands, so many planes would mean many pages.
  constexpr Index cells_in_a_launch = Index{1} << 26;
  constexpr int most_band_bits = 4;
  ImagesOfInputs<typename Tile::Update> images;
  for (int input = 0; input < images.size; ++input) {
    for (int axis = 0; axis < 3; ++axis) {
      images[input][axis] = NearImages(sweep.inputs[input].axes[axis]);
    }
  }
  const Index nx = sweep.grid.extent[0];
  const Index ny = sweep.grid.extent[1];
  int band_bits = 0;
  while (band_bits < most_band_bits && (Tile::rows << band_bits) < ny) {
    ++band_bits;
  }
  const Index band_rows = Tile::rows << band_bits;
  const Range all{sweep.first_plane, sweep.end_plane};
  const auto launches = static_cast<int>(ceil_div(
      all.size(), std::clamp<Index>(cells_in_a_launch / (nx * ny), 32, most_blocks >> band_bits)));
  for (int number = 0; number < launches; ++number) {
    const Range planes = Portion{number, launches}.of(all.size());
    sweep.first_plane = static_cast<int>(all.begin + planes.begin);
    sweep.end_plane = static_cast<int>(all.begin + planes.end);
    for (Index y = 0; y < ny; y += most_blocks * band_rows) {
      const dim3 blocks(static_cast<unsigned>(ceil_div(nx, Tile::width)),
                        static_cast<unsigned>(planes.size() << band_bits),
                        static_cast<unsigned>(std::min(ceil_div(ny - y, band_rows), most_blocks)));
      launch(direct_kernel<Tile>, blocks, dim3(Tile::columns, Tile::rows), stream, sweep, images,
             static_cast<int>(y), band_bits);
    }
  }
}

template <class Update>
void run(const GeneralSweep<Update>& sweep, cudaStream_t stream) {
  using Row = GeneralTile<Update, 128, 1>;
  using Usual = GeneralTile<Update, 32, 8>;
  constexpr bool has_layers = GeneralSweep<Update>::filters > 0;
  const bool flat = sweep.grid.extent[1] == 1;
  if constexpr (widest_reach<Update> <= 1 && (has_layers || march_registers < Usual >> 128)) {
    // Few warps of a narrow tile touch the faces of x.
    flat ? run_directly<Row>(sweep, stream)
         : run_directly<GeneralTile<Update, 8, 8>>(sweep, stream);
  } else if constexpr (has_layers) {
    run(UntiledSweep<Update>{sweep}, stream);
  } else if (flat) {
    run_in_tiles<Update, Row>(sweep, stream);
  } else {
    run_in_tiles<Update, Usual, GeneralTile<Update, 16, 8>>(sweep, stream);
  }
}

}  // namespace spillway::cuda
