#pragma once

#include "kernels/cuda/corrections.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/tile.cuh"

namespace spillway::cuda {

inline constexpr int longest_march = 64;
inline constexpr unsigned side_faces = 0xF;  ///< A bit for each of x and y.

/// The planes on a block's march, looked up once so that the loop has no ring arithmetic.
template <class Update, class Faces>
struct Route {
  using Real = typename Update::Real;
  static constexpr int lead = Update::radius;  ///< Entries before the first plane to update.
  static constexpr int entries = longest_march + 2 * Update::radius + 2;

  std::array<const Real*, entries> values;
  std::array<const Label*, Update::labelled ? entries : 1> labels;
  std::array<std::array<const Real*, entries>, std::max(Update::inputs, 1)> inputs;
  std::array<Real*, entries> result;
  std::array<unsigned, entries> faces;
  /// The faces that may correct each plane.
  std::array<unsigned, has_corrections<Faces> ? entries : 0> correcting;

  std::array<std::array<Real*, entries>, has_corrections<Faces> ? face_count : 0> memory;

  /// The last loop turns ask for planes too many; they get the last one again.
  __device__ void look_up(const Sweep<Update>& sweep, const Faces& corrections, int first, int end,
                          int entry) {
    const int z = first - lead + entry;
    const int reached = sweep.edges.fold(2, std::min(z, end - 1 + lead));
    const int updated = std::clamp(z, first, end - 1);
    values[entry] = sweep.values.plane(reached);
    if constexpr (Update::labelled) {
      labels[entry] = sweep.labels.plane(reached);
    }
    if constexpr (Update::inputs > 0) {
      for (int i = 0; i < Update::inputs; ++i) {
        inputs[i][entry] = sweep.inputs[i].plane(updated);
      }
    }
    if constexpr (has_corrections<Faces>) {
      for (int face = 0; face < face_count; ++face) {
        memory[face][entry] = memory_in(corrections[face], updated);
      }
    }
    result[entry] = sweep.result.plane(updated);
    faces[entry] = sweep.edges.faces_at(2, updated);
    if constexpr (has_corrections<Faces>) {
      correcting[entry] = corrections.left_out.contains(updated)
                              ? 0
                              : side_faces | faces_near(corrections, 2, updated, 1);
    }
  }
};

/// One thread's work in a Sweep, a plane at a time.
template <class Update, class Shape, class Faces>
class Marcher {
 public:
  using Real = typename Update::Real;
  using Cells = Pack<Real, Shape::lanes>;

  struct Shared {
    Route<Update, Faces> route;
    // Two planes of each, used in turn, so that one barrier a plane is enough.
    alignas(16) std::array<Real, 2 * Shape::shared_cells> values;
    alignas(16) std::array<Label, Update::labelled ? 2 * Shape::shared_cells : 1> labels;
  };

  __device__ Marcher(const Edges& edges, const Faces& corrections, unsigned tile)
      : place_(edges, tile),
        corrections_(corrections),
        near_(faces_near(corrections, 0, warp_x(), 32 * Shape::lanes) |
              faces_near(corrections, 1, place_.y, 1)) {
    near_ = place_.y < edges.layout.ny ? near_ : 0;
#pragma unroll
    for (int lane = 0; lane < Shape::lanes; ++lane) {
      lane_faces_ |= (edges.faces_at(0, place_.x + lane) | edges.faces_at(1, place_.y))
                     << (8 * lane);
    }
  }

  template <bool Corrects>
  __device__ void start(const Route<Update, Faces>& route) {
    values_.start(&route.values[route.lead], place_);
    if constexpr (Update::labelled) {
      labels_.start(&route.labels[route.lead], place_);
    }
    if (!Corrects) {
      request_inputs(route, route.lead);
    }
  }

  template <bool Corrects>
  __device__ void update_plane(const Update& update, Shared& shared, int entry, int z) {
    const Route<Update, Faces>& route = shared.route;
    const int turn = (entry & 1) * Shape::shared_cells;
    if (Corrects) {  // It has no registers for the next plane's too.
      request_inputs(route, entry);
    }
    const std::array<Cells, Update::inputs> inputs = inputs_;
    values_.advance(shared.values.data() + turn, place_);
    if constexpr (Update::labelled) {
      labels_.advance(shared.labels.data() + turn, place_);
      labels_.request(&route.labels[entry + 1], place_);
      prefetch_to_cache(route.labels[entry + 2 + Update::radius], place_.own.source);
    }
    values_.request(&route.values[entry + 1], place_);
    if (!Corrects) {
      request_inputs(route, entry + 1);
    }
    prefetch_to_cache(route.values[entry + 2 + Update::radius], place_.own.source);
    __syncthreads();
    Cells result{};
    if (place_.own.active()) {
      result = update_cells(update, shared, turn, inputs, route.faces[entry]);
    }
    if constexpr (Corrects) {
      correct(route, entry, shared.values.data() + turn, z, inputs, result);
    }
    if (!place_.own.active()) {
      return;
    }
    if constexpr (Update::inputs > 1) {
      store_once(route.result[entry], place_.own.source, result);
    } else {
      *in_device_memory<Cells>(route.result[entry], place_.own.source) = result;
    }
  }

 private:
  /// A warp lies in one row.
  __device__ int warp_x() const {
    return place_.x - static_cast<int>(threadIdx.x % 32) * Shape::lanes;
  }

  /// All of a warp calls this.
  __device__ void correct(const Route<Update, Faces>& route, int entry, const Real* tile, int z,
                          const std::array<Cells, Update::inputs>& inputs, Cells& result) const {
    const auto memory_of = [&](int face) {
      return MemoryPlanes<Real>{route.memory[face][entry], route.memory[face][entry + 2]};
    };
    const auto warp_start = static_cast<int>(threadIdx.x / 32 * 32);
    const Real* row = tile +
                      (warp_start / Shape::columns + Shape::halo_rows) * Shape::shared_pitch +
                      Shape::margin + warp_start % Shape::columns * Shape::lanes;
#pragma unroll 1
    for (unsigned faces = near_ & route.correcting[entry]; faces != 0; faces &= faces - 1) {
      const int face = __ffs(static_cast<int>(faces)) - 1;
      correct_in_plane(corrections_[face], memory_of(face), {warp_x(), place_.y, z}, row,
                       face < 2 ? 1 : Shape::shared_pitch, inputs, result);
    }
#pragma unroll 1
    for (unsigned faces = place_.own.active() ? route.correcting[entry] & ~side_faces : 0;
         faces != 0; faces &= faces - 1) {
      const int face = __ffs(static_cast<int>(faces)) - 1;
      correct_along_z(corrections_[face], memory_of(face), {place_.x, place_.y, z},
                      values_.along_z(), inputs, result);
    }
  }

  __device__ void request_inputs(const Route<Update, Faces>& route, int entry) {
    if constexpr (Update::inputs > 0) {
#pragma unroll
      for (int i = 0; i < Update::inputs; ++i) {
        inputs_[i] = load_once<Cells>(route.inputs[i][entry], place_.own.source);
        prefetch_to_cache(route.inputs[i][entry + 1], place_.own.source);
      }
    }
  }

  __device__ Cells update_cells(const Update& update, const Shared& shared, int turn,
                                const std::array<Cells, Update::inputs>& inputs,
                                unsigned plane_faces) const {
    const auto values = values_.stars(shared.values.data() + turn, place_);
    std::array<Star<Label, Update::radius>, Shape::lanes> labels{};
    if constexpr (Update::labelled) {
      labels = labels_.stars(shared.labels.data() + turn, place_);
    }
    Cells result;
    const auto update_lanes = [&](auto faces_of_lane) {
#pragma unroll
      for (int lane = 0; lane < Shape::lanes; ++lane) {
        PointOf<Update> point{values[lane], labels[lane], {}, faces_of_lane(lane)};
        if constexpr (Update::inputs > 0) {
#pragma unroll
          for (int i = 0; i < Update::inputs; ++i) {
            point.input[i] = inputs[i][lane];
          }
        }
        result.cells[lane] = update(point);
      }
    };
    if ((lane_faces_ | plane_faces) == 0) {
      update_lanes([](int) { return 0U; });
    } else {
      update_lanes([&](int lane) { return (lane_faces_ >> (8 * lane) & 0xFFU) | plane_faces; });
    }
    return result;
  }

  ThreadPlace<Shape> place_;
  const Faces& corrections_;
  unsigned near_;  ///< The faces of x and y that correct any of its warp's cells.
  Column<Real, Shape> values_;
  Column<Label, Shape> labels_;
  std::array<Cells, Update::inputs> inputs_{};
  unsigned lane_faces_ = 0;  ///< A byte for each lane.
};

template <class Shape, bool Corrects, class Update, class Faces, class Shared>
__device__ __forceinline__ void march_through(const Sweep<Update>& sweep, const Faces& corrections,
                                              Shared& shared, int first, int end) {
  Marcher<Update, Shape, Faces> marcher(sweep.edges, corrections, blockIdx.x);
  __syncthreads();
  await_kernel_before();  // Nothing so far has touched the grid.
  marcher.template start<Corrects>(shared.route);
  for (int entry = Update::radius; entry < Update::radius + end - first; ++entry) {
    marcher.template update_plane<Corrects>(sweep.update, shared, entry,
                                            first + entry - Update::radius);
  }
}

/// A block owns an x-y tile and marches through `depth` planes.
template <class Update, class Shape, int BlocksPerMultiprocessor, class Faces>
__global__ void __launch_bounds__(Shape::threads, BlocksPerMultiprocessor)
    sweep_kernel(const __grid_constant__ Sweep<Update> sweep,
                 const __grid_constant__ Faces corrections, int depth) {
  static_assert(Route<Update, Faces>::entries <= Shape::threads);
  __shared__ typename Marcher<Update, Shape, Faces>::Shared shared;
  const int first = static_cast<int>(sweep.planes.begin) + static_cast<int>(blockIdx.y) * depth;
  const int end = std::min(first + depth, static_cast<int>(sweep.planes.end));

  if (threadIdx.x < Route<Update, Faces>::entries) {
    shared.route.look_up(sweep, corrections, first, end, static_cast<int>(threadIdx.x));
  }
  // The padding lanes of a ragged pack see cells that nobody publishes, and labels index tables.
  if (Update::labelled && sweep.edges.layout.nx % Shape::lanes != 0) {
    for (unsigned cell = threadIdx.x; cell < shared.labels.size(); cell += Shape::threads) {
      shared.labels[cell] = 0;
    }
  }
  if constexpr (has_corrections<Faces>) {
    const unsigned across = (sweep.edges.layout.nx + Shape::width - 1) / Shape::width;
    const int x = static_cast<int>(blockIdx.x % across) * Shape::width;
    const int y = static_cast<int>(blockIdx.x / across) * Shape::rows;
    // Most blocks need no correction, whose registers would slow their loop.
    const bool is_left_out = first >= corrections.left_out.begin && end <= corrections.left_out.end;
    if (!is_left_out &&
        (faces_near(corrections, 0, x, Shape::width) | faces_near(corrections, 1, y, Shape::rows) |
         faces_near(corrections, 2, first, end - first)) != 0) {
      march_through<Shape, true>(sweep, corrections, shared, first, end);
    } else {
      march_through<Shape, false>(sweep, corrections, shared, first, end);
    }
  } else {
    march_through<Shape, false>(sweep, corrections, shared, first, end);
  }
}

template <class Shape, int BlocksPerMultiprocessor, class Update, class Faces>
void launch_sweep(Sweep<Update> sweep, const Faces& corrections, cudaStream_t stream) {
  // Long marches read fewer planes twice, but neighbours drift apart and miss each other's halos.
  constexpr Index march = Update::radius > 2 && Shape::lanes == 4 ? longest_march : 32;
  const Layout& layout = sweep.edges.layout;
  const Index tiles = ceil_div(layout.nx, Shape::width) * ceil_div(layout.ny, Shape::rows);
  for_each_march(sweep.planes, tiles, march, [&](Range planes, dim3 blocks, int depth) {
    sweep.planes = planes;
    launch(sweep_kernel<Update, Shape, BlocksPerMultiprocessor, Faces>, blocks, Shape::threads,
           stream, sweep, corrections, depth);
  });
}

/// Tiles as measured on an H100, with as many blocks at once as need not spill registers.
template <class Update, class Faces>
void run_sweep(const Sweep<Update>& sweep, const Faces& corrections, cudaStream_t stream) {
  constexpr bool wide = Update::radius > 1 || has_corrections<Faces>;
  constexpr bool light = sizeof(typename Update::Real) == 4 && !Update::labelled;
  constexpr bool heavy =
      Update::labelled && (Update::inputs > 0 || sizeof(typename Update::Real) == 8);
  if (sweep.edges.layout.ny == 1) {
    launch_sweep<TileShape<Update, 128, 1>, (wide || heavy) ? 4 : 6>(sweep, corrections, stream);
    return;
  }
  if constexpr (wide) {
    launch_sweep<TileShape<Update, 32, 8>, 2>(sweep, corrections, stream);
  } else if constexpr (light && Update::inputs == 0) {
    launch_sweep<TileShape<Update, 32, 8>, 4>(sweep, corrections, stream);
  } else {
    launch_sweep<TileShape<Update, 32, 4>, heavy ? 5 : 6>(sweep, corrections, stream);
  }
}

template <class Update>
void run(const Sweep<Update>& sweep, cudaStream_t stream) {
  run_sweep(sweep, NoCorrections{}, stream);
}

}  // namespace spillway::cuda
