#pragma once

#include "kernels/cuda/fused_tiling.cuh"
#include "kernels/cuda/tile.cuh"

namespace spillway::cuda {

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

  __device__ FusedMarcher(const FusedSweep<Update>& sweep, const FusedTiling& tiling,
                          const March& march, Shown* shown)
      : sweep_(sweep), first_(march.first), own_(shown + threadIdx.x) {
    const Edges& edges = sweep.edges;
    const auto thread = static_cast<int>(threadIdx.x);
    const int dx = thread % tiling.columns * lanes - levels;
    const int dy = thread / tiling.columns * Rows - halo_rows;
    const int x0 = march.x;
    const int y0 = march.y;
    const int x = x0 + dx;
    const int y = y0 + dy;
    south_ = thread >= tiling.columns ? own_ - tiling.columns : own_;
    north_ = thread + tiling.columns < static_cast<int>(blockDim.x) ? own_ + tiling.columns : own_;
    // Shuffles reach all other neighbours along x.
    asks_west_ = thread % 32 == 0 && thread > 0;
    asks_east_ = thread % 32 == 31 && thread + 1 < static_cast<int>(blockDim.x);
    // These are the same for a whole block, which lets the compiler use its scalar unit.
    overhangs_ = x0 < levels || x0 + tiling.width + levels > edges.layout.nx;
    gathers_ = overhangs_ && (edges.layout.nx % lanes != 0 || edges.layout.nx < levels);
    near_face_ =
        nears_face(edges, 0, x0, x0 + tiling.width) || nears_face(edges, 1, y0, y0 + tiling.height);
    const int last_pack = (edges.layout.nx + levels - 1) / lanes * lanes;
#pragma unroll
    for (int lane = 0; lane < lanes; ++lane) {
      const int folded = edges.fold(0, std::min(x, last_pack) + lane);
      own_->folded_x[lane] = folded;
      column_faces_ |= edges.faces_at(0, folded) << (8 * lane);
    }
    reversed_ = !gathers_ && own_->folded_x[0] > own_->folded_x[1];
    const int lowest_x = own_->folded_x[reversed_ ? lanes - 1 : 0];
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const int folded = edges.fold(1, std::min(y + row, edges.layout.ny + levels));
      offsets_[row] = static_cast<unsigned>(folded * edges.layout.pitch + lowest_x);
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

  __device__ bool overhangs() const {
    return overhangs_;
  }

  /// Two threads' packs make up a sector of the cache, so each asks for one row only.
  __device__ void prefetch(int z) const {
    prefetch_to_cache(sweep_.values.plane(z),
                      threadIdx.x % 2 == 1 ? offsets_.front() : offsets_.back());
  }

  /// Starts the loads of plane `z`. Nothing waits for them until `advance`.
  template <bool MayOverhang = true>
  __device__ void request(int z) {
    const Real* plane = sweep_.values.plane(z);
    if (!MayOverhang || !gathers_) {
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

  /// Takes in plane `z` and, if all levels are `ready`, finishes plane z - levels. For a turn
  /// that meets no watched face and no end of the grid, in a sweep of the most steps.
  template <bool MayOverhang>
  __device__ void advance_plainly(int z, int turn, int last, int ready = levels) {
    Patch above = MayOverhang ? arrived() : ahead_;
    request<MayOverhang>(std::min(z + 1, last));
    if (!MayOverhang && ready == levels) {
      prefetch(std::min(z + 2, last));
    }
    __syncwarp();  // Or the compiler puts the loads off, to save registers.
#pragma unroll
    for (int level = 0; level < levels; ++level) {
      const Patch centre = exchange(level, turn, above);
      if (level >= ready) {
        below_[level] = centre;
        break;
      }
      above = updated(level, turn, centre, above, [](int, int) { return 0U; });
      below_[level] = centre;
    }
    if (ready == levels) {
      store(z - levels, above);
    }
    __syncthreads();
  }

  /// The same for any turn. A plane at an end of the grid is its own mirror image.
  __device__ void advance(int z, int turn, int last) {
    const Edges& edges = sweep_.edges;
    const bool has_ends = !edges.periodic[2];
    Patch above = arrived();
    request(std::min(z + 1, last));
#pragma unroll
    for (int level = 0; level < levels; ++level) {
      const int plane = z - 1 - level;
      const int lowest = first_ - levels + 1 + level;  // That this level must update.
      if (plane + 1 < (has_ends ? std::max(lowest - 1, 0) : lowest - 1)) {
        break;
      }
      const Patch centre = exchange(level, turn, above);
      Patch next = centre;
      if (level < sweep_.steps && plane >= lowest &&
          (!has_ends || (plane >= 0 && plane < edges.layout.nz))) {
        below_[level] = has_ends && plane == 0 ? centre : below_[level];
        above = has_ends && plane == edges.layout.nz - 1 ? centre : above;
        next = updated_in(edges.faces_at(2, plane), level, turn, centre, above);
      }
      below_[level] = centre;
      above = next;
    }
    if (z - levels >= first_) {
      store(z - levels, above);
    }
    __syncthreads();
  }

 private:
  /// A mirror image is loaded as it lies, and turned round here.
  __device__ Patch arrived() const {
    Patch patch = ahead_;
    if (overhangs_) {
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
#pragma unroll
        for (int lane = 0; lane < lanes; ++lane) {
          patch[row].cells[lane] = reversed_ ? ahead_[row][lanes - 1 - lane] : ahead_[row][lane];
        }
      }
    }
    return patch;
  }

  /// Shows the plane above for the next turn, and returns the one to update.
  __device__ Patch exchange(int level, int turn, const Patch& above) {
    own_->patches[1 - turn][level] = above;
    return own_->patches[turn][level];
  }

  __device__ void store(int z, const Patch& patch) const {
    Real* plane = sweep_.result.plane(z);
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      if (stores_[row]) {
        *reinterpret_cast<Cells*>(plane + offsets_[row]) = patch[row];
      }
    }
  }

  /// An update is much faster where the compiler can see that it meets a known face, or none.
  __device__ Patch updated_in(unsigned plane_faces, int level, int turn, const Patch& centre,
                              const Patch& above) const {
    if (near_face_ || __popc(plane_faces) > 1) {
      return updated(level, turn, centre, above, [&](int row, int lane) {
        return ((column_faces_ >> (8 * lane) | row_faces_ >> (8 * row)) & 0xFFU) | plane_faces;
      });
    }
    constexpr unsigned bottom = 1U << 4;
    if (plane_faces == bottom) {
      return updated(level, turn, centre, above, [](int, int) { return bottom; });
    }
    if (plane_faces != 0) {
      return updated(level, turn, centre, above, [](int, int) { return 2 * bottom; });
    }
    return updated(level, turn, centre, above, [](int, int) { return 0U; });
  }

  template <class FacesOf>
  __device__ Patch updated(int level, int turn, const Patch& centre, const Patch& above,
                           const FacesOf& faces_of) const {
    const Cells south = Rows > 1 ? south_->patches[turn][level].back() : centre.front();
    const Cells north = Rows > 1 ? north_->patches[turn][level].front() : centre.back();
    Patch result;
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      Real west = __shfl_up_sync(all_lanes, centre[row][lanes - 1], 1);
      Real east = __shfl_down_sync(all_lanes, centre[row][0], 1);
      if (asks_west_) {
        west = own_[-1].patches[turn][level][row].cells[lanes - 1];
      }
      if (asks_east_) {
        east = own_[1].patches[turn][level][row].cells[0];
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
        point.faces = faces_of(row, lane);
        result[row].cells[lane] = sweep_.updates[level](point);
      }
    }
    return result;
  }

  const FusedSweep<Update>& sweep_;
  int first_;
  Shown* own_;
  const Shown* south_;
  const Shown* north_;
  bool asks_west_;
  bool asks_east_;
  bool near_face_;
  bool overhangs_;  ///< Some of the block's cells lie beyond a face of x.
  bool gathers_;    ///< They do not lie in whole packs.
  bool reversed_;
  std::array<bool, Rows> stores_;
  std::array<unsigned, Rows> offsets_;
  unsigned column_faces_ = 0;  ///< A byte for each lane.
  unsigned row_faces_ = 0;     ///< A byte for each row.
  Patch ahead_{};
  std::array<Patch, levels> below_{};
};

}  // namespace spillway::cuda
