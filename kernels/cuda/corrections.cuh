#pragma once

#include "kernels/corrected_sweep.hpp"
#include "kernels/cuda/tile.cuh"

// What a warp of a sweep does for the faces of a CorrectedSweep.
namespace spillway::cuda {

template <class Face>
struct Corrections {
  std::array<Face, face_count> faces;
  Range left_out;  ///< The planes that it leaves to other kernels.

  __device__ const Face& operator[](int face) const { return faces[face]; }
};

/// A plain Sweep has these.
struct NoCorrections {};

template <class Faces>
inline constexpr bool has_corrections = !std::is_same_v<Faces, NoCorrections>;

/// A bit for each face of an axis that corrects any of so many cells from `first` on.
template <class Faces>
__device__ unsigned faces_near(const Faces& faces, int axis, int first, int count) {
  unsigned near = 0;
  if constexpr (has_corrections<Faces>) {
#pragma unroll
    for (int face = 2 * axis; face < 2 * axis + 2; ++face) {
      const Range nodes = faces[face].nodes.clipped({first, first + count});
      near |= nodes.empty() ? 0 : 1U << face;
    }
  }
  return near;
}

/// A face's memory in one plane, or null, and in a later one that the cache is asked for.
template <class Real>
struct MemoryPlanes {
  Real* own;
  const Real* coming;
};

template <class Face>
__device__ auto memory_in(const Face& face, int z) {
  const auto first = static_cast<int>(face.box.planes.begin);
  const int last = static_cast<int>(face.box.planes.end) - 1;
  return face.memory.base != nullptr ? face.memory.plane(smaller(larger(z, first), last)) : nullptr;
}

/// Cell `cell` of a warp's row, of which each thread has a pack.
template <class Real, int Lanes>
__device__ Real cell_of_warp(const Pack<Real, Lanes>& own, int cell) {
  Real value = 0;
#pragma unroll
  for (int lane = 0; lane < Lanes; ++lane) {
    const Real offered = __shfl_sync(all_lanes, own[lane], cell / Lanes);
    value = cell % Lanes == lane ? offered : value;
  }
  return value;
}

/// Corrects a warp's row for a face of x or y. Its threads take a cell each, since few of their
/// packs may lie near the face. `row` is in the shared tile, where the next cell along the axis is
/// `stride` further on, and `first` is the warp's first cell.
template <class Face, class Inputs, class Real, int Lanes>
__device__ void correct_in_plane(const Face& face, MemoryPlanes<Real> planes,
                                 const Array<int, 3>& first, const Real* row, int stride,
                                 const Inputs& inputs, Pack<Real, Lanes>& result) {
  constexpr int warp = 32;
  constexpr int radius = std::tuple_size_v<typename Face::Line> / 2;
  const auto thread = static_cast<int>(threadIdx.x % warp);
  const bool along_x = stride == 1;
  const int before_box = (along_x ? static_cast<int>(face.nodes.begin) : 0) - first[0];
  const int end = smaller(before_box + face.box.columns, warp * Lanes);
  const auto filter_stride = static_cast<unsigned>(face.box.plane_cells());
  const int row_offset = (first[1] - face.box.first_row) * face.box.columns - before_box;
#pragma unroll 1
  for (int begin = larger(before_box, 0); begin < end; begin += warp) {
    const int cell = smaller(begin + thread, end - 1);
    const auto offset = static_cast<unsigned>(row_offset + cell);
    std::array<Real, Face::filters> kept{};
    if (planes.own != nullptr) {
#pragma unroll
      for (int filter = 0; filter < Face::filters; ++filter) {
        kept[filter] = load<Real>(planes.own, offset + filter * filter_stride);
        prefetch_to_cache(planes.coming, offset + filter * filter_stride);
      }
    }
    typename Face::Line line;
#pragma unroll
    for (int i = 0; i <= 2 * radius; ++i) {
      line[i] = row[cell + (i - radius) * stride];
    }
    const Real value =
        face.corrected(line, along_x ? first[0] + cell : first[1],
                       cell_of_warp(inputs[Face::input], cell), cell_of_warp(result, cell), kept);
#pragma unroll
    for (int lane = 0; lane < Lanes; ++lane) {
      const int holder = thread * Lanes + lane - begin;
      const Real corrected = __shfl_sync(all_lanes, value, holder);
      result.set(lane,
                 holder >= 0 && holder < smaller(warp, end - begin) ? corrected : result[lane]);
    }
    if (planes.own != nullptr && begin + thread < end) {
#pragma unroll
      for (int filter = 0; filter < Face::filters; ++filter) {
        *in_device_memory<Real>(planes.own, offset + filter * filter_stride) = kept[filter];
      }
    }
  }
}

/// Rows of a face's memory are not padded, so a pack may not be `whole`, or lie `inside` its row.
template <int Lanes, class Real>
__device__ Pack<Real, Lanes> load_unpadded(const Real* cells, bool whole, int inside) {
  if (whole) {
    return load_once<Pack<Real, Lanes>>(cells, 0);
  }
  Pack<Real, Lanes> pack;
#pragma unroll
  for (int lane = 0; lane < Lanes; ++lane) {
    pack.set(lane, lane < inside ? load<Real>(cells, lane) : 0);
  }
  return pack;
}

template <int Lanes, class Real>
__device__ void store_unpadded(Real* cells, bool whole, int inside, const Pack<Real, Lanes>& pack) {
  if (whole) {
    store_once(cells, 0, pack);
    return;
  }
#pragma unroll
  for (int lane = 0; lane < Lanes; ++lane) {
    if (lane < inside) {
      *in_device_memory<Real>(cells, lane) = pack[lane];
    }
  }
}

/// Corrects a thread's pack for a face of z, from its `column` of packs.
template <class Face, class Packs, class Inputs, class Real, int Lanes>
__device__ void correct_along_z(const Face& face, MemoryPlanes<Real> planes,
                                const Array<int, 3>& first, const Packs& column,
                                const Inputs& inputs, Pack<Real, Lanes>& result) {
  using Cells = Pack<Real, Lanes>;
  const auto filter_stride = static_cast<unsigned>(face.box.plane_cells());
  const auto offset = static_cast<unsigned>(first[1] * face.box.columns + first[0]);
  const int lanes_inside = face.box.columns - first[0];
  const bool has_whole_packs = face.box.columns % Lanes == 0;
  std::array<Cells, Face::filters> memory{};
  if (planes.own != nullptr) {
#pragma unroll
    for (int filter = 0; filter < Face::filters; ++filter) {
      const Real* cells = planes.own + (offset + filter * filter_stride);
      memory[filter] = load_unpadded<Lanes>(cells, has_whole_packs, lanes_inside);
      prefetch_to_cache(planes.coming, offset + filter * filter_stride);
    }
  }
#pragma unroll
  for (int lane = 0; lane < Lanes; ++lane) {
    typename Face::Line line;
    std::array<Real, Face::filters> kept;
#pragma unroll
    for (std::size_t i = 0; i < line.size(); ++i) {
      line[i] = column[i][lane];
    }
#pragma unroll
    for (int filter = 0; filter < Face::filters; ++filter) {
      kept[filter] = memory[filter][lane];
    }
    result.set(lane, face.corrected(line, first[2], inputs[Face::input][lane], result[lane], kept));
#pragma unroll
    for (int filter = 0; filter < Face::filters; ++filter) {
      memory[filter].set(lane, kept[filter]);
    }
  }
  if (planes.own != nullptr) {
#pragma unroll
    for (int filter = 0; filter < Face::filters; ++filter) {
      Real* cells = planes.own + (offset + filter * filter_stride);
      store_unpadded(cells, has_whole_packs, lanes_inside, memory[filter]);
    }
  }
}

}  // namespace spillway::cuda
