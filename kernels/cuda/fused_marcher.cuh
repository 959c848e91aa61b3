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
    const bool reaches_y_end = y0 <= levels || y0 + tiling.height + levels >= edges.layout.ny;
    at_edge_ = overhangs_ || (reaches_y_end &&
                              (edges.faces_at(1, 0) | edges.faces_at(1, edges.layout.ny - 1)) != 0);
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      stores_[row] = dx >= 0 && dx < tiling.width && x < edges.layout.nx && dy + row >= 0 &&
                     dy + row < tiling.height && y + row < edges.layout.ny;
      // A block's last warp may have threads beyond its tile.
      offsets_[row] =
          static_cast<unsigned>(std::min(y + row, edges.layout.ny - 1) * edges.layout.pitch + x);
    }
    if (overhangs_ || reaches_y_end) {
      fold_into_grid(x, y);
    }
  }

  /// Whether some of the block's cells lie beyond a face of x, or may meet a watched face.
  __device__ bool at_edge() const {
    return at_edge_;
  }

  /// Two threads' packs make up a sector of the cache, so each asks for one row only.
  __device__ void prefetch(int z) const {
    prefetch_to_cache(plane_of(sweep_.values, z),
                      threadIdx.x % 2 == 1 ? offsets_.front() : offsets_.back());
  }

  /// Starts the loads of plane `z`. Nothing waits for them until the next turn.
  template <bool AtEdge = true>
  __device__ void request(int z) {
    const Real* plane = plane_of(sweep_.values, z);
    if (!AtEdge || !gathers_) {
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
  /// that meets no end of the grid, in a sweep of the most steps.
  template <bool AtEdge>
  __device__ void advance_plainly(int z, int turn, int last, int ready = levels) {
    Patch above = AtEdge ? arrived() : ahead_;
#pragma unroll
    for (int level = 0; level < levels; ++level) {
      const Patch centre = exchange(level, turn, above);
      if (level == (ready == levels ? requesting_level : 0)) {
        request<AtEdge>(std::min(z + 1, last));
        if (ready == levels) {
          prefetch(std::min(z + 2, last));
        }
        __syncwarp();  // Or the compiler puts the loads off, to save registers.
      }
      if (level >= ready) {
        below_[level] = centre;
        break;
      }
      above = updated(level, turn, centre, above, AtEdge ? faces_ : 0);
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
        next = updated(level, turn, centre, above, faces_ | edges.faces_at(2, plane));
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
  static constexpr int patch_cells = Rows * lanes;
  static constexpr int side_faces = 4;
  static_assert(Rows <= 2 && patch_cells <= 8, "a byte must have a bit for each cell of a patch");
  /// Just after the barrier, every warp would work out addresses while nothing else ran. So loads
  /// start as late in a turn as still hides their trip to the L2 cache.
  static constexpr int requesting_level = Rows > 1 ? levels - 1 : 1;
  using Points = std::array<PointOf<Update>, patch_cells>;

  /// `ring.plane(z)` in fewer instructions, since a plane's cells can be counted in 32 bits.
  template <class T>
  __device__ static T* plane_of(const PlaneRing<T>& ring, int z) {
    const auto ahead = static_cast<unsigned>(z - ring.first);
    // In the ring's first turn, the difference wraps round to a larger number.
    const unsigned slot = std::min(ahead, ahead - static_cast<unsigned>(ring.slots));
    return ring.base + std::uint64_t{slot} * static_cast<unsigned>(ring.stride);
  }

  /// Finds the cells that stand in for the patch at `x` and `y`, and the faces that they meet.
  __device__ void fold_into_grid(int x, int y) {
    const Edges& edges = sweep_.edges;
    const int last_pack = (edges.layout.nx + levels - 1) / lanes * lanes;
#pragma unroll
    for (int lane = 0; lane < lanes; ++lane) {
      const int folded = edges.fold(0, std::min(x, last_pack) + lane);
      own_->folded_x[lane] = folded;
      note_faces(edges.faces_at(0, folded), (Rows > 1 ? 1U << lanes | 1U : 1U) << lane);
    }
    reversed_ = !gathers_ && own_->folded_x[0] > own_->folded_x[1];
    const int lowest_x = own_->folded_x[reversed_ ? lanes - 1 : 0];
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const int folded = edges.fold(1, std::min(y + row, edges.layout.ny + levels));
      offsets_[row] = static_cast<unsigned>(folded * edges.layout.pitch + lowest_x);
      note_faces(edges.faces_at(1, folded), ((1U << lanes) - 1) << (lanes * row));
    }
  }

  /// `cells` has a bit for each cell of the patch, row after row.
  __device__ void note_faces(unsigned faces, unsigned cells) {
    faces_ |= faces;
#pragma unroll
    for (int face = 0; face < side_faces; ++face) {
      cells_at_face_ |= (faces >> face & 1U) != 0 ? cells << (8 * face) : 0;
    }
  }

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
    Real* plane = plane_of(sweep_.result, z);
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      if (stores_[row]) {
        *reinterpret_cast<Cells*>(plane + offsets_[row]) = patch[row];
      }
    }
  }

  __device__ Points points_of(int level, int turn, const Patch& centre, const Patch& above) const {
    const Cells south = Rows > 1 ? south_->patches[turn][level].back() : centre.front();
    const Cells north = Rows > 1 ? north_->patches[turn][level].front() : centre.back();
    std::array<Real, Rows> west;
    std::array<Real, Rows> east;
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      west[row] = __shfl_up_sync(all_lanes, centre[row][lanes - 1], 1);
      east[row] = __shfl_down_sync(all_lanes, centre[row][0], 1);
    }
    if (asks_west_) {
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        west[row] = own_[-1].patches[turn][level][row].cells[lanes - 1];
      }
    }
    if (asks_east_) {
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        east[row] = own_[1].patches[turn][level][row].cells[0];
      }
    }
    Points points{};
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
#pragma unroll
      for (int lane = 0; lane < lanes; ++lane) {
        Star<Real, 1>& star = points[row * lanes + lane].value;
        star.centre = centre[row][lane];
        star.below = {{{lane > 0 ? centre[row][std::max(lane - 1, 0)] : west[row]},
                       {(row > 0 ? centre[std::max(row - 1, 0)] : south)[lane]},
                       {below_[level][row][lane]}}};
        star.above = {{{lane + 1 < lanes ? centre[row][(lane + 1) % lanes] : east[row]},
                       {(row + 1 < Rows ? centre[(row + 1) % Rows] : north)[lane]},
                       {above[row][lane]}}};
      }
    }
    return points;
  }

  /// A face at a time for the whole patch, since a branch for each cell would halve the speed.
  __device__ void add_faces(const Update& update, const Points& points, unsigned faces,
                            std::array<Real, patch_cells>& changes) const {
    std::array<Real, patch_cells> sums{};
    for (; faces != 0; faces &= faces - 1) {
      const int face = __ffs(static_cast<int>(faces)) - 1;
      const unsigned cells = face < side_faces ? cells_at_face_ >> (8 * face) : ~0U;
#pragma unroll
      for (int i = 0; i < patch_cells; ++i) {
        const Real more = sums[i] + update.face_change(points[i], face);
        sums[i] = (cells >> i & 1U) != 0 ? more : sums[i];
      }
    }
#pragma unroll
    for (int i = 0; i < patch_cells; ++i) {
      changes[i] += sums[i];
    }
  }

  __device__ Patch updated(int level, int turn, const Patch& centre, const Patch& above,
                           unsigned faces) const {
    const Update& update = sweep_.updates[level];
    const Points points = points_of(level, turn, centre, above);
    std::array<Real, patch_cells> changes;
#pragma unroll
    for (int i = 0; i < patch_cells; ++i) {
      changes[i] = update.inner_change(points[i]);
    }
    if (faces != 0) {
      add_faces(update, points, faces, changes);
    }
    Patch result;
#pragma unroll
    for (int i = 0; i < patch_cells; ++i) {
      result[i / lanes].cells[i % lanes] = update.changed(points[i], changes[i]);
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
  bool at_edge_;
  bool overhangs_;  ///< Some of the block's cells lie beyond a face of x.
  bool gathers_;    ///< They do not lie in whole packs.
  bool reversed_ = false;
  std::array<bool, Rows> stores_;
  std::array<unsigned, Rows> offsets_;
  unsigned faces_ = 0;          ///< Of x and y, that any cell of the patch meets.
  unsigned cells_at_face_ = 0;  ///< A byte for each of those faces.
  Patch ahead_{};
  std::array<Patch, levels> below_{};
};

}  // namespace spillway::cuda
