#pragma once

#include "kernels/cuda/general_direct.cuh"
#include "kernels/cuda/general_parts.cuh"
#include "kernels/staggered_sweep.hpp"

// A StaggeredSweep on CUDA. A thread loads all that its 16 bytes of cells need, as in the direct
// kernel. Marching would need too many registers, and blocks of several planes are slower.
namespace spillway::cuda {

/// One thread's cells, if they are all plain.
template <class Sweep>
class StaggeredPack {
  using Update = typename Sweep::Update;
  using Real = typename Sweep::Real;

 public:
  static constexpr int lanes = 16 / sizeof(Real);

  __device__ StaggeredPack(const Sweep& sweep, const PackPlace& at) : sweep_(sweep), at_(at) {}

  /// It does nothing if it is `marked`. That comes from memory, so the other loads do not wait for
  /// it.
  template <bool NearLayers>
  __device__ __forceinline__ void update(bool marked) const {
    Array<Slopes<Real>, lanes> slopes;
#pragma unroll
    for (int number = 0; number < 9; ++number) {
#pragma unroll
      for (int lane = 0; lane < lanes; ++lane) {
        slopes[lane][number / 3][number % 3] =
            sweep_.plain_slope(LoadedCell{*this, lane}, number / 3, number % 3);
      }
    }
    const Held held = hold();
    Cells kept;
#pragma unroll
    for (int lane = 0; lane < lanes; ++lane) {
      kept.set(lane, 1);
    }
    if constexpr (NearLayers) {
#pragma unroll
      for (int axis = 0; axis < 3; ++axis) {
        if (!marked && sweep_.layers.contains(axis, index(axis))) {
          stretch(axis, slopes, kept);
        }
      }
    }
    Array<Cells, Update::outputs> packs;
#pragma unroll
    for (int lane = 0; lane < lanes; ++lane) {
      const auto results = sweep_.results_at(HeldCell{held, lane}, slopes[lane], kept[lane]);
#pragma unroll
      for (int i = 0; i < Update::outputs; ++i) {
        packs[i].set(lane, !NearLayers || is_updated(lane) ? results[i] : 0);
      }
    }
#pragma unroll
    for (int i = 0; i < Update::outputs; ++i) {
      if (!marked) {
        *place_of(i, 0, 0, 0) = packs[i];
      }
    }
  }

 private:
  using Cells = Pack<Real, lanes>;

  /// The compiler loads each pack once, however many cells' derivatives read it.
  struct LoadedCell {
    const StaggeredPack& pack;
    int lane;

    __device__ __forceinline__ Real operator()(int field, int dx, int dy, int dz) const {
      constexpr int ahead = 4 * lanes;
      const int column = lane + dx + ahead;
      const Cells cells = load_whole(pack.place_of(field, column / lanes * lanes - ahead, dy, dz));
      return cells[column % lanes];
    }
  };

  /// Each field's packs up to one further along each axis, with a bit for each.
  using Held = Array<Array<Cells, 8>, Update::fields>;

  struct HeldCell {
    static constexpr bool is_plain = true;

    const Held& held;
    int lane;

    __device__ __forceinline__ Real operator()(int field, int dx = 0, int dy = 0,
                                               int dz = 0) const {
      return held[field][(lane + dx) / lanes + 2 * dy + 4 * dz][(lane + dx) % lanes];
    }
  };

  /// The update has branches, behind which its loads would each wait in turn. The compiler drops
  /// those that it never reads.
  __device__ __forceinline__ Held hold() const {
    Held held;
#pragma unroll
    for (int i = 0; i < 8 * Update::fields; ++i) {
      held[i / 8][i % 8] = load_whole(place_of(i / 8, i % 2 * lanes, i / 2 % 2, i / 4 % 2));
    }
    return held;
  }

  __device__ int index(int axis) const {
    return axis == 0 ? at_.x : (axis == 1 ? at_.y : at_.z);
  }
  __device__ bool is_updated(int lane) const {
    return sweep_.axes[0].is_updated(at_.x + lane);
  }

  /// Only cells that are not updated would look beyond the row.
  __device__ __forceinline__ Cells* place_of(int field, int dx, int dy, int dz) const {
    const int x = dx < 0
                      ? larger(at_.x + dx, 0)
                      : (dx > 0 ? smaller(at_.x + dx, static_cast<int>(at_.pitch) - lanes) : at_.x);
    return in_device_memory<Cells>(
        place_in<Real>(sweep_.fields[field], at_.plane_cells, at_.z + dz * sweep_.axes[2].step,
                       (at_.y + dy * sweep_.axes[1].step) * at_.pitch + x),
        0);
  }

  __device__ __forceinline__ void stretch(int axis, Array<Slopes<Real>, lanes>& slopes,
                                          Cells& kept) const {
    const Layer<Real>& layer = sweep_.layers.nearest(axis, index(axis));
    Real* first = layer.memory_at(axis, at_.x, at_.y, at_.z);
    const auto stride = static_cast<unsigned>(layer.filter_stride);
    Array<Cells, 3> memory;
    Array<Cells, sponge_column + 1> profile;
#pragma unroll
    for (int component = 0; component < 3; ++component) {
      memory[component] = load<Cells>(first, component * stride);
    }
#pragma unroll
    for (int column = 0; column < profile.size; ++column) {
      profile[column] = profile_of_pack<Cells>(layer.profile_at(column, index(axis)), axis);
    }
#pragma unroll
    for (int lane = 0; lane < lanes; ++lane) {
#pragma unroll
      for (int component = 0; component < 3; ++component) {
        const int column = 2 * Sweep::up(axis, component);
        Real& slope = slopes[lane][axis][component];
        slope = stretched(profile[column][lane], profile[column + 1][lane],
                          is_updated(lane) ? slope : 0, memory[component].cells[lane]);
      }
      kept.set(lane, kept[lane] - profile[sponge_column][lane]);
    }
#pragma unroll
    for (int component = 0; component < 3; ++component) {
      *in_device_memory<Cells>(first, component * stride) = memory[component];
    }
  }

  const Sweep& sweep_;
  PackPlace at_;
};

/// The threads of a warp that are in `owners` have packs that are not plain. All its threads share
/// out their cells, since a face of x leaves few of them.
template <class Sweep>
[[gnu::noinline]] __device__ void update_cells_of(unsigned owners, const Sweep& sweep, int x, int y,
                                                  int z) {
  constexpr int lanes = StaggeredPack<Sweep>::lanes;
  const unsigned thread = (threadIdx.y * blockDim.x + threadIdx.x) % 32;
  for (int first = 0; first < __popc(owners); first += 32 / lanes) {
    const unsigned owner = __fns(owners, 0, first + static_cast<int>(thread) / lanes + 1);
    const int column = __shfl_sync(all_lanes, x, owner) + static_cast<int>(thread) % lanes;
    const int row = __shfl_sync(all_lanes, y, owner);
    if (owner < 32) {
      sweep.update_cell(column, row, z);
    }
  }
}

inline constexpr int staggered_threads = 64;

/// Blocks go through bands of rows, as in `direct_kernel`.
template <class Sweep>
__global__ void __launch_bounds__(staggered_threads, 6)
    staggered_kernel(const __grid_constant__ Sweep sweep, int first_row, int band_bits) {
  using Own = StaggeredPack<Sweep>;
  await_kernel_before();
  auto pitch = static_cast<unsigned>(sweep.grid.pitch);
  // Every address depends on this, so no load can be moved before that wait.
  asm volatile("" : "+r"(pitch));
  const unsigned tile_row = (blockIdx.z << band_bits) + (blockIdx.y & ((1U << band_bits) - 1));
  const PackPlace at{static_cast<int>((blockIdx.x * blockDim.x + threadIdx.x) * Own::lanes),
                     first_row + static_cast<int>(tile_row * blockDim.y + threadIdx.y),
                     sweep.first_plane + static_cast<int>(blockIdx.y >> band_bits), pitch,
                     pitch * sweep.grid.extent[1]};
  const auto& axes = sweep.axes;
  if (!axes[2].is_updated(at.z)) {
    return;
  }
  const int first = larger(at.x, axes[0].first);
  const int last = smaller(at.x + Own::lanes, axes[0].end) - 1;
  const bool is_updated = first <= last && axes[1].is_updated(at.y);
  const bool is_plain = is_updated & axes[0].is_plain(first) & axes[0].is_plain(last) &
                        axes[1].is_plain(at.y) & axes[2].is_plain(at.z);
  const bool in_layer = sweep.layers.contains(0, at.x) | sweep.layers.contains(1, at.y) |
                        sweep.layers.contains(2, at.z);
  // A warp that took both ways would take twice as long.
  const bool near_layers = __any_sync(all_lanes, in_layer) != 0;
  bool marked = false;
  if (is_plain) {
    const Own pack(sweep, at);
    if (const Label* marks = sweep.marks_in_row(at.y, at.z)) {
      marked =
          (load<Pack<Label, Own::lanes>>(marks, at.x).bits & 0x01010101U * mark::near_any_cut) != 0;
    }

    if (near_layers) {
      pack.template update<true>(marked);
    } else {
      pack.template update<false>(marked);
    }
  }
  if (const unsigned owners = __ballot_sync(all_lanes, is_updated && (!is_plain || marked));
      owners != 0) {
    update_cells_of(owners, sweep, at.x, at.y, at.z);
  }
}

template <class Update, int Radius>
void run(StaggeredSweep<Update, Radius> sweep, cudaStream_t stream) {
  using Sweep = StaggeredSweep<Update, Radius>;
  // Few warps of a narrow tile touch the faces of x.
  const int columns = sweep.grid.extent[1] == 1 ? staggered_threads : 8;
  const GeneralShape shape{GeneralShape::Way::direct, columns, staggered_threads / columns,
                           columns * StaggeredPack<Sweep>::lanes};
  for_each_part(shape, sweep.grid, {sweep.first_plane, sweep.end_plane},
                [&](const GeneralPart& part) {
                  sweep.first_plane = static_cast<int>(part.planes.begin);
                  sweep.end_plane = static_cast<int>(part.planes.end);
                  launch(staggered_kernel<Sweep>, part.blocks, part.threads, stream, sweep,
                         part.first_row, part.band_bits);
                });
}

}  // namespace spillway::cuda
