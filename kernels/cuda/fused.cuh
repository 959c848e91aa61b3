#pragma once

#include "kernels/cuda/tile.cuh"
#include "kernels/fused_sweep.hpp"

namespace spillway::cuda {

/// How a FusedSweep is cut up. Tiles overlap by a halo that each step wears away by one cell.
struct FusedTiling {
  int columns;  ///< Of threads, each with 16 bytes of a row.
  int width;    ///< The cells that a tile finishes.
  int height;
  int tiles_across;
  int tiles;
  int depth;          ///< The planes in a march.
  int whole_marches;  ///< These fill the GPU a whole number of times, a block for each.
  int late_parts;     ///< The blocks that share each of the rest.
};

enum class Turn {
  plain,    ///< It takes every step, and meets no end of the grid or the march.
  partial,  ///< It meets no watched face.
  faced,
};

/// One thread's patch of `Rows` rows as its block marches along z. For each step the plane to
/// update lies in shared memory, and the one below it in registers. Planes of one row take
/// `Rows` 1.
template <class Update, int Rows>
class FusedMarcher {
 public:
  using Real = typename Update::Real;
  static constexpr int lanes = 16 / sizeof(Real);
  static constexpr int levels = most_fused_steps;
  static constexpr int halo_rows = Rows > 1 ? levels : 0;
  using Cells = Pack<Real, lanes>;
  using Patch = std::array<Cells, Rows>;

  /// A thread's part of shared memory. Its odd number of packs spreads threads over the banks.
  struct Shown {
    /// The two sets are used in turn, so that one barrier a plane is enough.
    std::array<std::array<Patch, levels>, 2> patches;
    alignas(16) std::array<int, lanes> folded_x;
  };

  __device__ FusedMarcher(const FusedSweep<Update>& sweep, const FusedTiling& tiling, int tile,
                          Shown* shown)
      : sweep_(sweep), own_(shown + threadIdx.x) {
    const Edges& edges = sweep.edges;
    const auto thread = static_cast<int>(threadIdx.x);
    const int dx = thread % tiling.columns * lanes - levels;
    const int dy = thread / tiling.columns * Rows - halo_rows;
    const int x0 = tile % tiling.tiles_across * tiling.width;
    const int y0 = tile / tiling.tiles_across * tiling.height;
    const int x = x0 + dx;
    const int y = y0 + dy;
    south_ = thread >= tiling.columns ? own_ - tiling.columns : own_;
    north_ = thread + tiling.columns < static_cast<int>(blockDim.x) ? own_ + tiling.columns : own_;
    // Shuffles reach all other neighbours along x.
    asks_west_ = thread % 32 == 0 && thread > 0;
    asks_east_ = thread % 32 == 31 && thread + 1 < static_cast<int>(blockDim.x);
    // These two are the same for a whole block, which lets the compiler use its scalar unit.
    gathers_ = x0 < levels || x0 + tiling.width + levels > edges.layout.nx;
    near_face_ =
        nears_face(edges, 0, x0, x0 + tiling.width) || nears_face(edges, 1, y0, y0 + tiling.height);
#pragma unroll
    for (int lane = 0; lane < lanes; ++lane) {
      const int folded = edges.fold(0, std::min(x + lane, edges.layout.nx + levels));
      own_->folded_x[lane] = folded;
      column_faces_ |= edges.faces_at(0, folded) << (8 * lane);
    }
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const int folded = edges.fold(1, std::min(y + row, edges.layout.ny + levels));
      offsets_[row] = static_cast<unsigned>(folded * edges.layout.pitch + own_->folded_x[0]);
      row_faces_ |= edges.faces_at(1, folded) << (8 * row);
      stores_[row] = dx >= 0 && dx < tiling.width && x < edges.layout.nx && dy + row >= 0 &&
                     dy + row < tiling.height && y + row < edges.layout.ny;
    }
  }

  __device__ static bool nears_face(const Edges& edges, int axis, int begin, int end) {
    return (edges.watched_faces >> (2 * axis) & 3U) != 0 &&
           (begin <= levels || end + levels >= edges.extent(axis));
  }

  __device__ bool near_face() const {
    return near_face_;
  }

  __device__ void prefetch(int z) const {
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      prefetch_to_cache(sweep_.values.plane(z), offsets_[row]);
    }
  }

  /// Starts the loads of plane `z`. Nothing waits for them until `advance`.
  __device__ void request(int z) {
    const Real* plane = sweep_.values.plane(z);
    if (!gathers_) {
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        ahead_[row] = *reinterpret_cast<const Cells*>(plane + offsets_[row]);
      }
      return;
    }
    const std::array<int, lanes> x = own_->folded_x;
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
#pragma unroll
      for (int lane = 0; lane < lanes; ++lane) {
        ahead_[row].cells[lane] = plane[offsets_[row] + (x[lane] - x[0])];
      }
    }
  }

  /// Takes in plane `z`, the `count`th of the march, and finishes plane z - levels.
  template <Turn Kind>
  __device__ void advance(int z, int count, int turn, int last) {
    constexpr bool plain = Kind == Turn::plain;
    Patch above = ahead_;
    request(plain ? z + 1 : sweep_.edges.fold(2, std::min(z + 1, last)));
#pragma unroll
    for (int level = 0; level < levels; ++level) {
      own_->patches[1 - turn][level] = above;
      const Patch centre = own_->patches[turn][level];
      Patch next = centre;
      if (plain || (level < sweep_.steps && count >= 2 * (level + 1))) {
        next = updated<Kind == Turn::faced>(level, z - 1 - level, turn, centre, above);
      }
      below_[level] = centre;
      above = next;
    }
    if (plain || count >= 2 * levels) {
      Real* plane = sweep_.result.plane(z - levels);
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        if (stores_[row]) {
          *reinterpret_cast<Cells*>(plane + offsets_[row]) = above[row];
        }
      }
    }
    __syncthreads();
  }

 private:
  template <bool Faced>
  __device__ Patch updated(int level, int z, int turn, const Patch& centre,
                           const Patch& above) const {
    const Cells south = Rows > 1 ? south_->patches[turn][level].back() : centre.front();
    const Cells north = Rows > 1 ? north_->patches[turn][level].front() : centre.back();
    const unsigned plane_faces = Faced ? sweep_.edges.faces_at(2, sweep_.edges.fold(2, z)) : 0;
    Patch result;
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      Real west = __shfl_up_sync(all_lanes, centre[row][lanes - 1], 1);
      Real east = __shfl_down_sync(all_lanes, centre[row][0], 1);
      if (asks_west_) {
        west = own_[-1].patches[turn][level][row].cells.back();
      }
      if (asks_east_) {
        east = own_[1].patches[turn][level][row].cells.front();
      }
#pragma unroll
      for (int lane = 0; lane < lanes; ++lane) {
        PointOf<Update> point{};
        point.value.centre = centre[row][lane];
        point.value.below = {{{lane > 0 ? centre[row][std::max(lane - 1, 0)] : west},
                              {(row > 0 ? centre[std::max(row - 1, 0)] : south)[lane]},
                              {below_[level][row][lane]}}};
        point.value.above = {{{lane + 1 < lanes ? centre[row][(lane + 1) % lanes] : east},
                              {(row + 1 < Rows ? centre[(row + 1) % Rows] : north)[lane]},
                              {above[row][lane]}}};
        if constexpr (Faced) {
          point.faces =
              ((column_faces_ >> (8 * lane) | row_faces_ >> (8 * row)) & 0xFFU) | plane_faces;
        }
        result[row].cells[lane] = sweep_.updates[level](point);
      }
    }
    return result;
  }

  const FusedSweep<Update>& sweep_;
  Shown* own_;
  const Shown* south_;
  const Shown* north_;
  bool asks_west_;
  bool asks_east_;
  bool near_face_;
  bool gathers_;  ///< Some of the block's cells lie beyond a face of x.
  std::array<bool, Rows> stores_;
  std::array<unsigned, Rows> offsets_;
  unsigned column_faces_ = 0;  ///< A byte for each lane.
  unsigned row_faces_ = 0;     ///< A byte for each row.
  Patch ahead_{};
  std::array<Patch, levels> below_{};
};

inline constexpr int most_fused_threads = 512;

template <class Update, int Rows>
__global__ void __launch_bounds__(most_fused_threads, 1)
    fused_kernel(const __grid_constant__ FusedSweep<Update> sweep, FusedTiling tiling) {
  using Marcher = FusedMarcher<Update, Rows>;
  constexpr int levels = Marcher::levels;
  extern __shared__ int4 fused_storage[];
  const int late = static_cast<int>(blockIdx.x) - tiling.whole_marches;
  const int march = tiling.whole_marches + (late < 0 ? late : late / tiling.late_parts);
  const int depth = late < 0 ? tiling.depth : (tiling.depth - 1) / tiling.late_parts + 1;
  const int slab = static_cast<int>(sweep.planes.begin) + march / tiling.tiles * tiling.depth;
  const int first = slab + (late < 0 ? 0 : late % tiling.late_parts * depth);
  const int end =
      std::min(std::min(first + depth, slab + tiling.depth), static_cast<int>(sweep.planes.end));
  if (first >= end) {
    return;
  }
  Marcher marcher(sweep, tiling, march % tiling.tiles,
                  reinterpret_cast<typename Marcher::Shown*>(fused_storage));

  const int start = first - levels;
  const int stop = end + levels;
  const int nz = sweep.edges.layout.nz;
  const bool plain = !marcher.near_face() && sweep.steps == levels;
  const bool has_ends = !sweep.edges.periodic[2];
  const int plain_begin = (has_ends ? std::max(first, 1) : first) + levels;
  const int plain_end = (has_ends ? std::min(stop, nz) : stop) - 1;

  marcher.request(sweep.edges.fold(2, start));
  // The first turns have too little work to hide their loads.
  for (int z = start + 1; z < start + 2 * levels; ++z) {
    marcher.prefetch(sweep.edges.fold(2, z));
  }
  for (int z = start; z < stop; ++z) {
    if (plain && z >= plain_begin && (z - start) % 2 == 0) {
      for (; z + 2 <= plain_end; z += 2) {
        marcher.template advance<Turn::plain>(z, 0, 0, stop - 1);
        marcher.template advance<Turn::plain>(z + 1, 0, 1, stop - 1);
      }
    }
    if (marcher.near_face() || Marcher::nears_face(sweep.edges, 2, z - 1, z - levels + 1)) {
      marcher.template advance<Turn::faced>(z, z - start, (z - start) % 2, stop - 1);
    } else {
      marcher.template advance<Turn::partial>(z, z - start, (z - start) % 2, stop - 1);
    }
  }
}

}  // namespace spillway::cuda
