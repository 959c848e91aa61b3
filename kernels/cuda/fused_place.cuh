#pragma once

#include "kernels/cuda/fused_tiling.cuh"

namespace spillway::cuda {

/// Where a thread's patch of `Rows` rows lies in each plane, and how it is loaded and stored. Cells
/// beyond a face are loaded as their images.
template <int Lanes, int Rows, int Levels>
class PatchPlace {
 public:
  template <class T>
  using Patch = Array<Pack<T, Lanes>, Rows>;

  /// The columns that stand in for the patch's are kept in `folded_x`, to spare registers.
  __device__ PatchPlace(const FusedFrame& sweep, const FusedTiling& tiling, const March& march,
                        Array<int, Lanes>& folded_x)
      : folded_x_(folded_x) {
    constexpr int halo_rows = FusedShape{Lanes, Rows, Levels}.halo_rows();
    const int nx = sweep.extent(0);
    const int ny = sweep.extent(1);
    const auto thread = static_cast<int>(threadIdx.x);
    const int dx = thread % tiling.columns * Lanes - halo;
    const int dy = thread / tiling.columns * Rows - halo_rows;
    const int own_x = march.x + dx;
    const int own_y = march.y + dy;
    x_ = smaller(own_x, (nx + halo - 1) / Lanes * Lanes);
    y_ = smaller(own_y, ny + Levels);
    // These are the same for a whole block, which lets the compiler use its scalar unit.
    overhangs_ = march.x < halo || march.x + tiling.width + halo > nx;
    gathers_ = overhangs_ && (nx % Lanes != 0 || nx < halo);
    const bool reaches_y_end = march.y <= Levels || march.y + tiling.height + Levels >= ny;
    at_edge_ =
        overhangs_ || (reaches_y_end && (sweep.faces_at(1, 0) | sweep.faces_at(1, ny - 1)) != 0);
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      stores_[row] = dx >= 0 && dx < tiling.width && own_x < nx && dy + row >= 0 &&
                     dy + row < tiling.height && own_y + row < ny;
      // A block's last warp may have threads beyond its tile.
      offsets_[row] = static_cast<unsigned>(smaller(own_y + row, ny - 1) * sweep.pitch() + own_x);
    }
    warp_stores_ = __any_sync(all_lanes, stores_[0] || stores_[Rows - 1]) != 0;
    if (overhangs_ || reaches_y_end) {
      fold_into_grid(sweep);
    }
  }

  __device__ int x() const {
    return x_;
  }
  __device__ int y() const {
    return y_;
  }
  /// Whether some of the block's cells lie beyond a face of x, or may meet a watched face.
  __device__ bool at_edge() const {
    return at_edge_;
  }
  /// A warp that lies wholly in the halo needs no last level.
  __device__ bool warp_stores() const {
    return warp_stores_;
  }
  /// Those of x and y that any cell of the patch meets.
  __device__ unsigned faces() const {
    return faces_;
  }
  /// A bit for each cell of the patch that meets a face, row after row.
  __device__ unsigned cells_at(int face) const {
    return face < side_face_count ? cells_at_face_ >> (8 * face) : ~0U;
  }

  /// Two threads' packs make up a sector of the cache, so each asks for one row only.
  template <class T>
  __device__ void prefetch(const PlaneRing<const T>& ring, int z) const {
    prefetch_to_cache(plane_of(ring, z), threadIdx.x % 2 == 1 ? offsets_[0] : offsets_[Rows - 1]);
  }

  /// Starts the loads. Nothing waits for them until the patch is used.
  template <bool AtEdge, class T>
  __device__ void request(const PlaneRing<const T>& ring, int z, Patch<T>& patch) const {
    const T* plane = plane_of(ring, z);
    if (!AtEdge || !gathers_) {
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        patch[row] = *reinterpret_cast<const Pack<T, Lanes>*>(plane + offsets_[row]);
      }
      return;
    }
    const Array<int, Lanes> x = folded_x_;
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
#pragma unroll
      for (int lane = 0; lane < Lanes; ++lane) {
        patch[row].set(lane, plane[offsets_[row] + (x[lane] - x[0])]);
      }
    }
  }

  /// A mirror image is loaded as it lies, and turned round here.
  template <class T>
  __device__ Patch<T> arrived(const Patch<T>& loaded) const {
    Patch<T> patch = loaded;
    if (overhangs_) {
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
#pragma unroll
        for (int lane = 0; lane < Lanes; ++lane) {
          patch[row].set(lane, reversed_ ? loaded[row][Lanes - 1 - lane] : loaded[row][lane]);
        }
      }
    }
    return patch;
  }

  template <class T>
  __device__ void store(const PlaneRing<T>& ring, int z, const Patch<T>& patch) const {
    T* plane = plane_of(ring, z);
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      if (stores_[row]) {
        *reinterpret_cast<Pack<T, Lanes>*>(plane + offsets_[row]) = patch[row];
      }
    }
  }

 private:
  static constexpr int halo = FusedShape{Lanes, Rows, Levels}.halo_columns();
  static constexpr int side_face_count = 4;
  static_assert(Rows <= 2 && Rows * Lanes <= 8, "a byte must have a bit for each cell of a patch");

  /// `ring.plane(z)` in fewer instructions, since a plane's cells can be counted in 32 bits.
  template <class T>
  __device__ static T* plane_of(const PlaneRing<T>& ring, int z) {
    const auto ahead = static_cast<unsigned>(z - ring.first);
    // In the ring's first turn, the difference wraps round to a larger number.
    const unsigned slot = smaller(ahead, ahead - static_cast<unsigned>(ring.slots));
    return ring.base + static_cast<unsigned long>(slot) * static_cast<unsigned>(ring.stride);
  }

  /// Finds the cells that stand in for the patch, and the faces that they meet.
  __device__ void fold_into_grid(const FusedFrame& sweep) {
#pragma unroll
    for (int lane = 0; lane < Lanes; ++lane) {
      const int folded = sweep.fold(0, x_ + lane);
      folded_x_[lane] = folded;
      note_faces(sweep.faces_at(0, folded), (Rows > 1 ? 1U << Lanes | 1U : 1U) << lane);
    }
    reversed_ = !gathers_ && folded_x_[0] > folded_x_[1];
    const int lowest_x = folded_x_[reversed_ ? Lanes - 1 : 0];
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const int folded = sweep.fold(1, y_ + row);
      offsets_[row] = static_cast<unsigned>(folded * sweep.pitch() + lowest_x);
      note_faces(sweep.faces_at(1, folded), ((1U << Lanes) - 1) << (Lanes * row));
    }
  }

  __device__ void note_faces(unsigned faces, unsigned cells) {
    faces_ |= faces;
#pragma unroll
    for (int face = 0; face < side_face_count; ++face) {
      cells_at_face_ |= (faces >> face & 1U) != 0 ? cells << (8 * face) : 0;
    }
  }

  Array<int, Lanes>& folded_x_;
  int x_;
  int y_;
  bool at_edge_;
  bool warp_stores_;
  bool overhangs_;  ///< Some of the block's cells lie beyond a face of x.
  bool gathers_;    ///< They do not lie in whole packs.
  bool reversed_ = false;
  Array<bool, Rows> stores_;
  Array<unsigned, Rows> offsets_;
  unsigned faces_ = 0;
  unsigned cells_at_face_ = 0;  ///< A byte for each face of x and y.
};

}  // namespace spillway::cuda
