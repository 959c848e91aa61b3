#pragma once

#include "kernels/cuda/early_start.cuh"
#include "kernels/cuda/input_window.cuh"

namespace spillway::cuda {

/// The windows of the first `Count` inputs.
template <class Tile, int Count = GeneralSweep<typename Tile::Update>::input_count>
struct InputWindows {
  using Earlier = InputWindows<Tile, Count - 1>;
  using Window = InputWindow<Tile, Count - 1>;

  struct Shared {
    typename Earlier::Shared earlier;
    typename Window::Shared own;
  };

  static constexpr int registers = Earlier::registers + Window::registers;

  Earlier earlier;
  Window window;

  /// Calls `visit(window, its shared memory, input)` for each.
  template <class Visit>
  __device__ __forceinline__ void for_each(Shared& shared, const Visit& visit) {
    earlier.for_each(shared.earlier, visit);
    visit(window, shared.own, Count - 1);
  }

  template <class T>
  __device__ __forceinline__ T read(const Shared& shared, int input, int lane, int dy,
                                    int dz) const {
    if constexpr (sizeof(T) == sizeof(typename Window::Value)) {
      if (input == Count - 1) {
        return window.read(shared.own, lane, dy, dz);
      }
    }
    return earlier.template read<T>(shared.earlier, input, lane, dy, dz);
  }
};

template <class Tile>
struct InputWindows<Tile, 0> {
  struct Shared {};

  static constexpr int registers = 0;

  template <class Visit>
  __device__ void for_each(Shared& /*shared*/, const Visit& /*visit*/) {}

  template <class T>
  __device__ T read(const Shared& /*shared*/, int /*input*/, int /*lane*/, int /*dy*/,
                    int /*dz*/) const {
    return {};
  }
};

/// All of a block's shared memory.
template <class Tile>
struct GeneralShared {
  struct Plane {
    Array<typename Tile::Update::Real*, Tile::Update::outputs> outputs;
    bool near_face;
  };

  typename InputWindows<Tile>::Shared inputs;
  Array<Plane, Tile::longest_march> planes;
};

/// Where the update of one of a thread's cells finds its values.
template <class Tile>
struct LaneSource {
  const InputWindows<Tile>& windows;
  const typename InputWindows<Tile>::Shared& shared;
  int lane;

  template <class T>
  __device__ __forceinline__ T read(int input, int dx, int dy, int dz) const {
    return windows.template read<T>(shared, input, lane + dx, dy, dz);
  }
};

/// Updates and stores the pack of cells that starts at x, y, z, on that `turn` of the march.
template <class Tile, bool NearFace>
__device__ __forceinline__ void update_pack(const GeneralSweep<typename Tile::Update>& sweep,
                                            const InputWindows<Tile>& windows,
                                            const GeneralShared<Tile>& shared, int turn, int x,
                                            int y, int z) {
  using Update = typename Tile::Update;
  using Real = typename Update::Real;
  using Cells = Pack<Real, Tile::lanes>;
  const SweepGrid& grid = sweep.grid;
  Array<Cells, Update::outputs> packs;
#pragma unroll
  for (int lane = 0; lane < Tile::lanes; ++lane) {
    const LaneSource<Tile> source{windows, shared.inputs, lane};
    const unsigned faces =
        NearFace ? grid.faces_at(0, x + lane) | grid.faces_at(1, y) | grid.faces_at(2, z) : 0;
    const auto results =
        sweep.update(Cell<Update, LaneSource<Tile>>{sweep, source, x + lane, y, z, faces});
#pragma unroll
    for (int i = 0; i < Update::outputs; ++i) {
      packs[i].set(lane, !NearFace || sweep.outputs[i].holds(x + lane, y, z) ? results[i] : 0);
    }
  }
  const auto offset = static_cast<unsigned>(y * grid.pitch + x);
#pragma unroll
  for (int i = 0; i < Update::outputs; ++i) {
    *in_device_memory<Cells>(shared.planes[turn].outputs[i], offset) = packs[i];
  }
}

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

/// As many as need not spill registers, by an estimate.
template <class Tile>
constexpr int blocks_per_multiprocessor() {
  constexpr int registers = InputWindows<Tile>::registers + 4 * Tile::Update::outputs + 32;
  constexpr int threads = registers <= 64 ? 1024 : (registers <= 80 ? 768 : 512);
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

  InputWindows<Tile> windows;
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
    if (inside && (near_side || shared.planes[turn].near_face)) {
      update_pack<Tile, true>(sweep, windows, shared, turn, x, y, first + turn);
    } else if (inside) {
      update_pack<Tile, false>(sweep, windows, shared, turn, x, y, first + turn);
    }
  }
}

}  // namespace spillway::cuda
