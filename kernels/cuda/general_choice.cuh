#pragma once

#include "kernels/cuda/general.cuh"
#include "kernels/cuda/general_direct.cuh"
#include "kernels/cuda/general_shape.hpp"
#include "kernels/cuda/item_kernel.cuh"

// Chooses the kernel for a GeneralSweep, as the program is built or as it runs.
namespace spillway::cuda {

template <class Tile>
struct MarchingKernel {
  static constexpr GeneralShape shape{GeneralShape::Way::march, Tile::columns, Tile::rows,
                                      Tile::width, Tile::longest_march};
  static constexpr auto function = &general_kernel<Tile>;
};

template <class Tile>
struct DirectKernel {
  static constexpr GeneralShape shape{GeneralShape::Way::direct, Tile::columns, Tile::rows,
                                      Tile::width};
  static constexpr auto function = &direct_kernel<Tile>;
};

template <class Update>
struct UntiledKernel {
  static constexpr GeneralShape shape{GeneralShape::Way::untiled, item_threads, 1};
  static constexpr auto function = &item_kernel<UntiledSweep<Update>>;
};

/// Whether every GPU can give a march's shared memory.
template <class Tile>
inline constexpr bool can_march = sizeof(GeneralShared<Tile>) <= 48 << 10;

/// `Flat` planes have one row.
template <class Update, bool Flat>
constexpr auto choose_general_kernel() {
  using Row = GeneralTile<Update, 128, 1>;
  using Usual = GeneralTile<Update, 32, 8>;
  using Wide = Either<Flat, Row, Usual>;
  using Narrow = Either<Flat, Row, GeneralTile<Update, 16, 8>>;
  constexpr bool has_layers = GeneralSweep<Update>::filters > 0;
  if constexpr (widest_reach<Update> <= 1 && (has_layers || 128 < march_registers<Usual>)) {
    // Few warps of a narrow tile touch the faces of x.
    return DirectKernel<Either<Flat, Row, GeneralTile<Update, 8, 8>>>{};
  } else if constexpr (!has_layers && can_march<Wide> && blocks_per_multiprocessor<Wide>() > 1) {
    // A lone block would leave its multiprocessor idle at each barrier.
    return MarchingKernel<Wide>{};
  } else if constexpr (!has_layers && can_march<Narrow>) {
    return MarchingKernel<Narrow>{};
  } else {
    return UntiledKernel<Update>{};
  }
}

template <class Update, bool Flat>
using GeneralKernel = decltype(choose_general_kernel<Update, Flat>());

}  // namespace spillway::cuda
