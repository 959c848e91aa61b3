#pragma once

#include "kernels/cuda/early_start.cuh"
#include "kernels/cuda/input_window.cuh"
#include "kernels/cuda/pack_update.cuh"

namespace spillway::cuda {

/// All of a block's shared memory.
template <class Tile>
struct GeneralShared {
  struct Plane {
    Array<typename Tile::Update::Real*, Tile::Update::outputs> outputs;
    bool near_face;
  };

  typename InputWindows<Tile, InputWindow>::Shared inputs;
  Array<Plane, Tile::longest_march> planes;
};

/// Whether some cells along an axis touch a watched face, or lie beyond the end of an output.
template <class Update>
__device__ bool is_near_face(const GeneralSweep<Update>& sweep, int axis, int first, int last) {
  bool near = (sweep.grid.faces_at(axis, first) | sweep.grid.faces_at(axis, last)) != 0;
#pragma unroll
  for (int i = 0; i < Update::outputs; ++i) {
    near = near || !sweep.outputs[i].axes[axis].holds(last);
  }
  return near;
}

/// What a march needs of each thread, by an estimate.
template <class Tile>
inline constexpr int march_registers =
    InputWindows<Tile, InputWindow>::registers + 4 * Tile::Update::outputs + 32;

/// As many as need not spill registers.
template <class Tile>
constexpr int blocks_per_multiprocessor() {
  constexpr int registers = march_registers<Tile>;
  constexpr int threads = registers <= 64 ? 1024 : (registers <= 88 ? 768 : 512);
  return (registers <= 128 ? threads : 256) / Tile::threads;
}

/// A block owns an x-y tile and marches through `depth` planes.
template <class Tile>
__global__ void __launch_bounds__(Tile::threads, blocks_per_multiprocessor<Tile>())
    general_kernel(const __grid_constant__ GeneralSweep<typename Tile::Update> sweep, int depth) {
  await_kernel_before();
  __shared__ GeneralShared<Tile> shared;

  const SweepGrid& grid = sweep.grid;
  const unsigned tiles_across = (grid.extent[0] + Tile::width - 1) / Tile::width;
  const Tile tile{static_cast<int>(blockIdx.x % tiles_across) * Tile::width,
                  static_cast<int>(blockIdx.x / tiles_across) * Tile::rows,
                  static_cast<int>(threadIdx.x % Tile::columns),
                  static_cast<int>(threadIdx.x / Tile::columns)};
  const int x = tile.x + tile.column * Tile::lanes;
  const int y = tile.y + tile.row;
  const bool inside = x < grid.extent[0] && y < grid.extent[1];
  const bool near_side =
      is_near_face(sweep, 0, x, x + Tile::lanes - 1) || is_near_face(sweep, 1, y, y);
  const int first = sweep.first_plane + static_cast<int>(blockIdx.y) * depth;
  const int end = first + depth < sweep.end_plane ? first + depth : sweep.end_plane;

  InputWindows<Tile, InputWindow> windows;
  windows.for_each(shared.inputs, [&](auto& window, auto& own, int input) {
    window.look_up(sweep.inputs[input], tile, own, first, end);
  });
  if (const int z = first + static_cast<int>(threadIdx.x); z < end) {
    shared.planes[z - first].near_face = is_near_face(sweep, 2, z, z);
#pragma unroll
    for (int i = 0; i < Tile::Update::outputs; ++i) {
      shared.planes[z - first].outputs[i] =
          sweep.outputs[i].template plane<typename Tile::Update::Real>(z);
    }
  }
  __syncthreads();

  windows.for_each(shared.inputs, [&](auto& window, auto& own, int input) {
    window.start(sweep.inputs[input], grid, tile, own);
  });
  for (int turn = 0; turn < end - first; ++turn) {
    windows.for_each(shared.inputs, [&](auto& window, auto& own, int) {
      window.advance(own);
      window.request(own, turn + 1);
      window.prefetch(own, turn + 2);
    });
    __syncthreads();
    const auto place_of = [&](int output) {
      return shared.planes[turn].outputs[output] + static_cast<unsigned>(y * grid.pitch + x);
    };
    NoPackLayers none;
    if (inside && (near_side || shared.planes[turn].near_face)) {
      update_pack<Tile, true>(sweep, windows, shared.inputs, none, {x, y, first + turn}, place_of);
    } else if (inside) {
      update_pack<Tile, false>(sweep, windows, shared.inputs, none, {x, y, first + turn}, place_of);
    }
  }
}

}  // namespace spillway::cuda
