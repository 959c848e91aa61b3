#pragma once

#include <cstring>

#include <cuda_runtime.h>

#include "kernels/cuda/pack.cuh"
#include "kernels/stencil.hpp"

namespace spillway::cuda {

/// A block's x-y tile: `Columns` by `Rows` threads, each with 16 bytes of cells. A tile of one
/// row serves planes of one row.
template <class Update, int Columns, int Rows>
struct TileShape {
  static constexpr int columns = Columns;
  static constexpr int rows = Rows;
  static constexpr int threads = Columns * Rows;
  static constexpr int lanes = 16 / sizeof(typename Update::Real);
  static constexpr int width = Columns * lanes;
  static constexpr int radius = Update::radius;
  static constexpr int halo_rows = Rows > 1 ? radius : 0;
  static constexpr int margin = (radius + lanes - 1) / lanes * lanes;  // Keeps packs aligned.
  static constexpr int shared_pitch = width + 2 * margin;
  static constexpr int shared_cells = shared_pitch * (Rows + 2 * halo_rows);
  static_assert(2 * halo_rows <= Rows && 2 * radius <= Columns, "one halo item for each thread");
};

/// A place that a thread copies, in each plane, from device memory to the shared tile.
struct CopySlot {
  unsigned source;  ///< Offset in the plane.
  int slot;  ///< Offset in the shared tile; negative where the thread has no such copy to make.

  __device__ bool active() const { return slot >= 0; }
};

/// A thread's place in its tile. Halos hug the grid's edge where that cuts the tile short, and
/// are read through `Edges::fold`, so the update never needs to know where it is.
template <class Shape>
struct ThreadPlace {
  int x;
  int y;
  int lanes_inside;
  CopySlot own{0, -1};
  CopySlot row_halo{0, -1};     ///< A pack above or below the tile.
  CopySlot column_halo{0, -1};  ///< One cell to its left or right.

  __device__ ThreadPlace(const Edges& edges, unsigned tile) {
    const Layout& layout = edges.layout;
    const unsigned tiles_across = (layout.nx + Shape::width - 1) / Shape::width;
    const int x0 = static_cast<int>(tile % tiles_across) * Shape::width;
    const int y0 = static_cast<int>(tile / tiles_across) * Shape::rows;
    const int width = std::min(int{Shape::width}, layout.nx - x0);
    const int height = std::min(int{Shape::rows}, layout.ny - y0);
    const auto copy_of = [&](int dx, int dy) {
      return CopySlot{
          static_cast<unsigned>(edges.fold(1, y0 + dy) * layout.pitch + edges.fold(0, x0 + dx)),
          (dy + Shape::halo_rows) * Shape::shared_pitch + Shape::margin + dx};
    };
    // Halo lines 0 to radius - 1 lie before the tile, the rest after it.
    const auto halo_line = [](int line, int extent) {
      return line < Shape::radius ? line - Shape::radius : extent + line - Shape::radius;
    };

    const int thread = static_cast<int>(threadIdx.x);
    const int dx = thread % Shape::columns * Shape::lanes;
    const int dy = thread / Shape::columns;
    x = x0 + dx;
    y = y0 + dy;
    lanes_inside = width - dx;
    if (dx < width && dy < height) {
      own = copy_of(dx, dy);
    }
    if (dx < width && dy < 2 * Shape::halo_rows) {
      row_halo = copy_of(dx, halo_line(dy, height));
    }
    const int spare = Shape::threads - 1 - thread;  // The last threads have no row halo to fetch.
    if (spare < 2 * Shape::radius * height) {
      column_halo =
          copy_of(halo_line(spare % (2 * Shape::radius), width), spare / (2 * Shape::radius));
    }
  }

  __device__ bool ragged() const { return lanes_inside < Shape::lanes; }
};

/// One array as a thread sees it while marching along z: its own column in registers, the current
/// plane in shared memory, and the next plane on its way from device memory.
template <class T, class Shape>
class Column {
 public:
  using Cells = Pack<T, Shape::lanes>;
  static constexpr int radius = Shape::radius;

  /// Loads what `advance` needs to arrive at `*plane`, an entry in a list of planes.
  __device__ void start(const T* const* plane, const ThreadPlace<Shape>& place) {
#pragma unroll
    for (int i = 1; i <= 2 * radius; ++i) {
      column_[i] = load<Cells>(plane[i - radius - 1], place.own.source);
    }
    request(plane, place);
  }

  /// Starts the loads for `*plane`. Nothing waits for them until `advance`.
  __device__ void request(const T* const* plane, const ThreadPlace<Shape>& place) {
    ahead_ = load<Cells>(plane[radius], place.own.source);
    if (place.row_halo.active()) {
      row_halo_ = load<Cells>(*plane, place.row_halo.source);
    }
    if (place.column_halo.active()) {
      column_halo_ = load<T>(*plane, place.column_halo.source);
    }
  }

  /// Moves on to the requested plane and publishes it. A barrier must follow.
  __device__ void advance(T* tile, const ThreadPlace<Shape>& place) {
#pragma unroll
    for (int i = 0; i < 2 * radius; ++i) {
      column_[i] = column_[i + 1];
    }
    column_[2 * radius] = ahead_;
    if (place.own.active()) {
      publish_own(tile + place.own.slot, place);
    }
    if (place.row_halo.active()) {
      *reinterpret_cast<Cells*>(tile + place.row_halo.slot) = row_halo_;
    }
    if (place.column_halo.active()) {
      tile[place.column_halo.slot] = column_halo_;
    }
  }

  __device__ const std::array<Cells, 2 * radius + 1>& along_z() const {
    return column_;
  }

  /// The stars of the thread's own cells.
  __device__ std::array<Star<T, radius>, Shape::lanes> stars(
      const T* tile, const ThreadPlace<Shape>& place) const {
    const T* own = tile + place.own.slot;
    // In a ragged pack, the halo has taken the place of the padding.
    const Cells middle = place.ragged() ? pack(own) : column_[radius];
    const auto along_x = [&](int dx) {
      if (dx >= 0 && dx < Shape::lanes) {
        return middle[dx];
      }
      // Single cells, a pack apart, would queue for the banks of shared memory.
      const int lane = (dx + Shape::margin) % Shape::lanes;
      return radius > 1 ? pack(own + dx - lane)[lane] : own[dx];
    };
    std::array<Star<T, radius>, Shape::lanes> stars;
#pragma unroll
    for (int i = 0; i < radius; ++i) {
      const int rows_away = (i + 1) * Shape::shared_pitch;
      const Cells south = Shape::halo_rows > 0 ? pack(own - rows_away) : middle;
      const Cells north = Shape::halo_rows > 0 ? pack(own + rows_away) : middle;
#pragma unroll
      for (int lane = 0; lane < Shape::lanes; ++lane) {
        stars[lane].centre = middle[lane];
        stars[lane].below[0][i] = along_x(lane - 1 - i);
        stars[lane].above[0][i] = along_x(lane + 1 + i);
        stars[lane].below[1][i] = south[lane];
        stars[lane].above[1][i] = north[lane];
        stars[lane].below[2][i] = column_[radius - 1 - i][lane];
        stars[lane].above[2][i] = column_[radius + 1 + i][lane];
      }
    }
    return stars;
  }

 private:
  __device__ static Cells pack(const T* cells) {
    return *reinterpret_cast<const Cells*>(cells);
  }

  __device__ void publish_own(T* own, const ThreadPlace<Shape>& place) const {
    if (!place.ragged()) {
      *reinterpret_cast<Cells*>(own) = column_[radius];
      return;
    }
#pragma unroll
    for (int lane = 0; lane < Shape::lanes - 1; ++lane) {
      if (lane < place.lanes_inside) {
        own[lane] = column_[radius][lane];
      }
    }
  }

  std::array<Cells, 2 * radius + 1> column_{};
  Cells ahead_{};
  Cells row_halo_{};
  T column_halo_{};
};

}  // namespace spillway::cuda
