#pragma once

#include <bit>

#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/pack_faces.cuh"

// A CorrectedSweep or its transpose in one kernel. A thread marches with one pack, and takes its
// neighbours in the plane through the caches. With no barrier, a warp near a face holds up no
// other.
namespace spillway::cuda {

inline constexpr int pack_threads = 128;
inline constexpr int longest_pack_march = 16;

/// The layers of a sweep that is not transposed.
struct NoLayers {};

/// Where the cells lie that a block reads, from a radius below its first along each axis.
template <class Real, int Radius>
struct PackPlaces {
  std::array<unsigned, pack_threads * pack_lanes<Real> + 2 * Radius> columns;
  std::array<unsigned, pack_threads + 2 * Radius> rows;
  std::array<const Real*, longest_pack_march + 2 * Radius + 1> planes;

  template <class Update>
  __device__ void look_up(const Sweep<Update>& sweep, const Array<int, 3>& first, int end) {
    const Edges& edges = sweep.edges;
    const auto folded = [&](int axis, int i, int last) {
      return edges.fold(axis, smaller(first[axis] - Radius + i, last + Radius));
    };
    const auto thread = static_cast<int>(threadIdx.y * blockDim.x + threadIdx.x);
    const auto fill = [&](auto& table, int count, const auto& entry) {
#pragma unroll 1
      for (int i = thread; i < count; i += static_cast<int>(blockDim.x * blockDim.y)) {
        table[i] = entry(i);
      }
    };
    fill(columns, static_cast<int>(blockDim.x) * pack_lanes<Real> + 2 * Radius,
         [&](int i) { return static_cast<unsigned>(folded(0, i, edges.layout.nx - 1)); });
    fill(rows, static_cast<int>(blockDim.y) + 2 * Radius, [&](int i) {
      return static_cast<unsigned>(folded(1, i, edges.layout.ny - 1) * edges.pitch());
    });
    fill(planes, end - first[2] + 2 * Radius + 1,
         [&](int i) { return sweep.values.plane(folded(2, i, end - 1)); });
  }
};

/// A bit for each face of an axis whose `nodes(face)` hold any of so many cells from `first` on.
template <class Nodes>
__device__ unsigned faces_holding(const Nodes& nodes, int axis, int first, int count) {
  unsigned holding = 0;
#pragma unroll
  for (int face = 2 * axis; face < 2 * axis + 2; ++face) {
    const Range own = nodes(face);
    const bool holds = larger(static_cast<int>(own.begin), first) <
                       smaller(static_cast<int>(own.end), first + count);
    holding |= holds ? 1U << face : 0;
  }
  return holding;
}

/// For each axis that has any of `faces`, `prepare(axis as a constant)` gives what is then called
/// with each of them, in order.
template <int Axis = 0, class Prepare>
__device__ __forceinline__ void for_each_face(unsigned faces, const Prepare& prepare) {
  if (unsigned own = faces & 3U << (2 * Axis); own != 0) {
    const auto visit = prepare(std::integral_constant<int, Axis>{});
#pragma unroll 1
    for (; own != 0; own &= own - 1) {
      visit(__ffs(static_cast<int>(own)) - 1);
    }
  }
  if constexpr (Axis < 2) {
    for_each_face<Axis + 1>(faces, prepare);
  }
}

/// A pack's values and their neighbours, as its thread marches.
template <class Real, int Radius>
class PackStar {
 public:
  using Cells = FullPack<Real>;
  using Line = std::array<Cells, 2 * Radius + 1>;
  static constexpr int lanes = pack_lanes<Real>;

  __device__ PackStar(const PackPlaces<Real, Radius>& places, int x, int nx)
      : places_(places),
        x_(x),
        offset_(places.rows[Radius + threadIdx.y] + x),
        near_end_(x < margin || x + lanes + margin > nx) {
#pragma unroll
    for (int i = 0; i < 2 * Radius; ++i) {
      along_z_[i + 1] = load<Cells>(places.planes[i], offset_);
    }
  }

  __device__ unsigned offset() const {
    return offset_;
  }

  /// Moves on to a plane, counted from the march's first.
  __device__ void advance(int turn) {
#pragma unroll
    for (int i = 0; i < 2 * Radius; ++i) {
      along_z_[i] = along_z_[i + 1];
    }
    along_z_[2 * Radius] = load<Cells>(places_.planes[turn + 2 * Radius], offset_);
    prefetch_to_cache(places_.planes[turn + 2 * Radius + 1], offset_);
    plane_ = places_.planes[turn + Radius];
    if (near_end_) {
#pragma unroll
      for (int i = 0; i < lanes + 2 * Radius; ++i) {
        along_x_[i] = load<Real>(plane_, offset_ - x_ + places_.columns[threadIdx.x * lanes + i]);
      }
      return;
    }
#pragma unroll
    for (int away = -margin; away <= margin; away += lanes) {
      const Cells pack = away == 0 ? along_z_[Radius] : load<Cells>(plane_, offset_ + away);
#pragma unroll
      for (int lane = 0; lane < lanes; ++lane) {
        if (away + lane >= -Radius && away + lane < lanes + Radius) {
          along_x_[Radius + away + lane] = pack[lane];
        }
      }
    }
  }

  /// It is read each time, since the registers could not keep it.
  __device__ Line along_y(bool joins_rows) const {
    Line line;
#pragma unroll
    for (int i = 0; i <= 2 * Radius; ++i) {
      line[i] = i != Radius && joins_rows ? load<Cells>(plane_, places_.rows[threadIdx.y + i] + x_)
                                          : along_z_[Radius];
    }
    return line;
  }

  template <int Axis>
  __device__ Real at(const Line& along_y, int lane, int away) const {
    if constexpr (Axis == 0) {
      return along_x_[Radius + lane + away];
    } else {
      return (Axis == 1 ? along_y : along_z_)[Radius + away][lane];
    }
  }

  __device__ Star<Real, Radius> star(const Line& along_y, int lane) const {
    Star<Real, Radius> star{along_z_[Radius][lane], {}, {}};
#pragma unroll
    for (int i = 0; i < Radius; ++i) {
      star.below[0][i] = at<0>(along_y, lane, -1 - i);
      star.above[0][i] = at<0>(along_y, lane, 1 + i);
      star.below[1][i] = at<1>(along_y, lane, -1 - i);
      star.above[1][i] = at<1>(along_y, lane, 1 + i);
      star.below[2][i] = at<2>(along_y, lane, -1 - i);
      star.above[2][i] = at<2>(along_y, lane, 1 + i);
    }
    return star;
  }

 private:
  static constexpr int margin = (Radius + lanes - 1) / lanes * lanes;

  const PackPlaces<Real, Radius>& places_;
  int x_;
  unsigned offset_;
  bool near_end_;  ///< Whether a neighbour along x may be a mirror's image.
  const Real* plane_ = nullptr;
  std::array<Real, lanes + 2 * Radius> along_x_{};
  Line along_z_{};
};

template <class Update, class Face, class Layers>
__global__ void __launch_bounds__(pack_threads, 4)
    pack_kernel(const __grid_constant__ Sweep<Update> sweep,
                const __grid_constant__ std::array<Face, face_count> faces,
                const __grid_constant__ Layers layers, int depth) {
  static_assert(!Update::labelled);
  using Real = typename Update::Real;
  using Cells = FullPack<Real>;
  constexpr int lanes = pack_lanes<Real>;
  __shared__ PackPlaces<Real, Update::radius> places;
  const Edges& edges = sweep.edges;
  const unsigned across = (edges.layout.nx - 1) / (blockDim.x * lanes) + 1;
  const Array<int, 3> corner{
      static_cast<int>(blockIdx.x % across * blockDim.x * lanes),
      static_cast<int>(blockIdx.x / across * blockDim.y),
      static_cast<int>(sweep.planes.begin) + static_cast<int>(blockIdx.y) * depth};
  const int end = smaller(corner[2] + depth, static_cast<int>(sweep.planes.end));
  places.look_up(sweep, corner, end);
  __syncthreads();
  await_kernel_before();
  const int x = corner[0] + static_cast<int>(threadIdx.x) * lanes;
  const int y = corner[1] + static_cast<int>(threadIdx.y);
  if (x >= edges.layout.nx || y >= edges.layout.ny) {
    return;
  }
  const auto holding = [&](const auto& nodes, int z) {
    return faces_holding(nodes, 0, x, lanes) | faces_holding(nodes, 1, y, 1) |
           faces_holding(nodes, 2, z, 1);
  };
  PackStar<Real, Update::radius> values(places, x, edges.layout.nx);
#pragma unroll 1
  for (int z = corner[2]; z < end; ++z) {
    std::array<Cells, Update::inputs> inputs;
#pragma unroll
    for (int i = 0; i < Update::inputs; ++i) {
      inputs[i] = load_once<Cells>(sweep.inputs[i].plane(z), values.offset());
      prefetch_to_cache(sweep.inputs[i].plane(smaller(z + 1, end - 1)), values.offset());
    }
    values.advance(z - corner[2]);
    const auto along_y = values.along_y(sweep.update.joins_rows());
    Cells result;
#pragma unroll
    for (int lane = 0; lane < lanes; ++lane) {
      PointOf<Update> point{values.star(along_y, lane)};
#pragma unroll
      for (int i = 0; i < Update::inputs; ++i) {
        point.input[i] = inputs[i][lane];
      }
      point.faces = edges.faces_at(0, x + lane) | edges.faces_at(1, y) | edges.faces_at(2, z);
      result.set(lane, sweep.update(point));
    }
    const Array<int, 3> first{x, y, z};
    const Cells& input = inputs[Face::input];
    const auto corrected = [&](int face) { return faces[face].nodes; };
    for_each_face(holding(corrected, z), [&]<class Axis>(Axis) {
      return [&, again = values.along_y(Axis::value == 1)](int face) {
        const auto value = [&](int lane, int away) {
          return values.template at<Axis::value>(again, lane, away);
        };
        correct_pack<Axis::value>(faces[face], first, value, input, result);
      };
    });
    if constexpr (!std::is_same_v<Layers, NoLayers>) {
      const auto reached = [&](int face) { return layers[face].reached; };
      const auto filtered = [&](int face) { return layers[face].nodes; };
      for_each_face(holding(reached, z), [&]<class Axis>(Axis) {
        return [&](int face) { spread_to_pack<Axis::value>(layers[face], first, input, result); };
      });
      for_each_face(holding(filtered, z), [&]<class Axis>(Axis) {
        return [&](int face) { filter_pack<Axis::value>(layers[face], first, result); };
      });
    }
    store_once(sweep.result.plane(z), values.offset(), result);
  }
}

/// A narrow block leaves few warps with only some of their threads near a face of x.
template <class Update, class Face, class Layers>
void run_by_packs(Sweep<Update> sweep, const std::array<Face, face_count>& faces,
                  const Layers& layers, cudaStream_t stream) {
  const Layout& layout = sweep.edges.layout;
  const Index packs = ceil_div(layout.nx, pack_lanes<typename Update::Real>);
  constexpr Index most_rows = pack_threads / 8;
  const Index height = std::min<Index>(std::bit_floor<unsigned>(layout.ny), most_rows);
  const Index width = pack_threads / height;
  const dim3 threads(static_cast<unsigned>(width), static_cast<unsigned>(height));
  const Index tiles = ceil_div(packs, width) * ceil_div(layout.ny, height);
  for_each_march(sweep.planes, tiles, longest_pack_march,
                 [&](Range planes, dim3 blocks, int depth) {
                   sweep.planes = planes;
                   launch(pack_kernel<Update, Face, Layers>, blocks, threads, stream, sweep, faces,
                          layers, depth);
                 });
}

}  // namespace spillway::cuda
