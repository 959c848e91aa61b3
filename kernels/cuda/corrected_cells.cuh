#pragma once

#include "kernels/corrected_sweep.hpp"
#include "kernels/cuda/launch.cuh"

// A small CorrectedSweep in one kernel. It lasts as long as its slowest thread, so a thread has
// only one cell, and takes its neighbours through the caches.
namespace spillway::cuda {

inline constexpr int most_cell_threads = 256;

__device__ inline unsigned thread_in_block() {
  return threadIdx.y * blockDim.x + threadIdx.x;
}

/// A block has one group of rows in one plane, and as many columns as its threads allow.
struct CellTiles {
  unsigned across;
  unsigned in_plane;
  unsigned count;  ///< Later blocks do the work that was set aside.
};

/// Where the cells lie that a block reads, from a radius below its first along each axis.
template <class Real, int Radius>
struct CellPlaces {
  std::array<unsigned, most_cell_threads + 2 * Radius> columns;
  std::array<unsigned, rows_in_group + 2 * Radius> rows;
  std::array<const Real*, 1 + 2 * Radius> planes;

  template <class Update>
  __device__ void look_up(const Sweep<Update>& sweep, const Triple<int>& first) {
    const auto folded = [&](int axis, int i) {
      const int last = sweep.edges.extent(axis) - 1 + Radius;
      return static_cast<unsigned>(sweep.edges.fold(axis, smaller(first[axis] - Radius + i, last)));
    };
    const auto width = static_cast<int>(blockDim.x);
    const auto height = static_cast<int>(blockDim.y);
#pragma unroll 1
    for (int i = static_cast<int>(thread_in_block()); i < width + 2 * Radius; i += width * height) {
      columns[i] = folded(0, i);
      if (i < height + 2 * Radius) {
        rows[i] = folded(1, i) * static_cast<unsigned>(sweep.edges.pitch());
      }
      if (i <= 2 * Radius) {
        planes[i] = sweep.values.plane(sweep.edges.fold(2, first[2] - Radius + i));
      }
    }
  }

  __device__ Star<Real, Radius> own_star() const {
    const unsigned* x = &columns[Radius + threadIdx.x];
    const unsigned* y = &rows[Radius + threadIdx.y];
    const Real* const* z = &planes[Radius];
    Star<Real, Radius> star{z[0][y[0] + x[0]], {}, {}};
#pragma unroll
    for (int i = 0; i < Radius; ++i) {
      star.below[0][i] = z[0][y[0] + x[-1 - i]];
      star.above[0][i] = z[0][y[0] + x[1 + i]];
      star.below[1][i] = z[0][y[-1 - i] + x[0]];
      star.above[1][i] = z[0][y[1 + i] + x[0]];
      star.below[2][i] = z[-1 - i][y[0] + x[0]];
      star.above[2][i] = z[1 + i][y[0] + x[0]];
    }
    return star;
  }
};

template <int Axis, class Face, class Node, class Real>
__device__ Real corrected_cell(const Face& face, const Triple<int>& cell, const Node& point,
                               Real uncorrected) {
  constexpr int radius = std::tuple_size_v<typename Face::Line> / 2;
  typename Face::Line line;
  line[radius] = point.value.centre;
#pragma unroll
  for (int i = 0; i < radius; ++i) {
    line[radius - 1 - i] = point.value.below[Axis][i];
    line[radius + 1 + i] = point.value.above[Axis][i];
  }
  const auto filter_stride = static_cast<int>(face.box.plane_cells());
  const int column = cell[0] - (Axis == 0 ? static_cast<int>(face.nodes.begin) : 0);
  Real* memory = nullptr;
  std::array<Real, Face::filters> kept{};
  if (face.memory.base != nullptr) {
    memory =
        face.memory.plane(cell[2]) + ((cell[1] - face.box.first_row) * face.box.columns + column);
#pragma unroll
    for (int filter = 0; filter < Face::filters; ++filter) {
      kept[filter] = memory[filter * filter_stride];
    }
  }
  const Real value = face.corrected(line, cell[Axis], point.input[Face::input], uncorrected, kept);
  if (memory != nullptr) {
#pragma unroll
    for (int filter = 0; filter < Face::filters; ++filter) {
      memory[filter * filter_stride] = kept[filter];
    }
  }
  return value;
}

/// `faces` has a bit for each face that corrects the cell.
template <int Axis = 0, class Faces, class Node, class Real>
__device__ Real corrected_by_all(const Faces& all, unsigned faces, const Triple<int>& cell,
                                 const Node& point, Real value) {
#pragma unroll 1
  for (unsigned own = faces & 3U << (2 * Axis); own != 0; own &= own - 1) {
    value = corrected_cell<Axis>(all[__ffs(static_cast<int>(own)) - 1], cell, point, value);
  }
  if constexpr (Axis < 2) {
    return corrected_by_all<Axis + 1>(all, faces, cell, point, value);
  } else {
    return value;
  }
}

/// All of a block's threads call this once they have stored its cells. Of the items `in_rows`,
/// they run those that lie in its `columns`.
template <class Items>
__device__ void run_items(const Items& items, Range in_rows, Range columns, Index pitch) {
  __syncthreads();
#pragma unroll 1
  for (Index item = in_rows.begin + thread_in_block(); item < in_rows.end;
       item += Index{blockDim.x} * blockDim.y) {
    if (columns.contains(static_cast<unsigned>(items.offset_of(item)) %
                         static_cast<unsigned>(pitch))) {
      items(item);
    }
  }
}

template <class Update, class Face, class Items>
__global__ void __launch_bounds__(most_cell_threads, sizeof(typename Update::Real) == 4 ? 4 : 2)
    cell_kernel(const __grid_constant__ CorrectedSweep<Update, Face, Items> work, CellTiles tiles) {
  static_assert(!Update::labelled);
  using Real = typename Update::Real;
  __shared__ CellPlaces<Real, Update::radius> places;
  if (blockIdx.x >= tiles.count) {
    const Index item =
        Index{blockIdx.x - tiles.count} * blockDim.x * blockDim.y + thread_in_block();
    await_kernel_before();
    if (item < work.aside.size()) {
      work.aside(item);
    }
    return;
  }
  const Sweep<Update>& sweep = work.sweep;
  const unsigned tile = blockIdx.x % tiles.in_plane;
  const auto group = static_cast<int>(tile / tiles.across);
  const Triple<int> first{static_cast<int>(tile % tiles.across * blockDim.x), group * rows_in_group,
                          static_cast<int>(sweep.planes.begin + blockIdx.x / tiles.in_plane)};
  const Triple<int> cell{first[0] + static_cast<int>(threadIdx.x),
                         first[1] + static_cast<int>(threadIdx.y), first[2]};
  places.look_up(sweep, first);
  unsigned faces = 0;
#pragma unroll
  for (int face = 0; face < face_count; ++face) {
    faces |= work.faces[face].nodes.contains(cell[face / 2]) ? 1U << face : 0;
  }
  __syncthreads();
  await_kernel_before();
  const Range items = work.items.items_in(cell[2], group);
  if (cell[0] < sweep.edges.extent(0) && cell[1] < sweep.edges.extent(1)) {
    const Index offset = cell[1] * sweep.edges.pitch() + cell[0];
    PointOf<Update> point{places.own_star()};
#pragma unroll
    for (int i = 0; i < Update::inputs; ++i) {
      point.input[i] = sweep.inputs[i].plane(cell[2])[offset];
    }
    point.faces = sweep.edges.faces_at(0, cell[0]) | sweep.edges.faces_at(1, cell[1]) |
                  sweep.edges.faces_at(2, cell[2]);
    sweep.result.plane(cell[2])[offset] =
        corrected_by_all(work.faces, faces, cell, point, sweep.update(point));
  }
  if (!items.empty()) {
    run_items(work.items, items, {first[0], first[0] + Index{blockDim.x}}, sweep.edges.pitch());
  }
}

template <class Update, class Face, class Items>
void run_by_cells(const CorrectedSweep<Update, Face, Items>& work, cudaStream_t stream) {
  const Layout& layout = work.sweep.edges.layout;
  const Index height = layout.ny == 1 ? 1 : rows_in_group;
  const Index across = ceil_div(layout.nx, most_cell_threads / height);
  const Index width = round_up(ceil_div(layout.nx, across), 32);
  const Index in_plane = across * ceil_div(layout.ny, height);
  const CellTiles tiles{static_cast<unsigned>(across), static_cast<unsigned>(in_plane),
                        static_cast<unsigned>(in_plane * work.sweep.planes.size())};
  launch(cell_kernel<Update, Face, Items>,
         tiles.count + static_cast<unsigned>(ceil_div(work.aside.size(), width * height)),
         dim3(static_cast<unsigned>(width), static_cast<unsigned>(height)), stream, work, tiles);
}

}  // namespace spillway::cuda
