#pragma once

#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/tile.cuh"

namespace spillway::cuda {

inline constexpr int longest_march = 64;

/// The planes on a block's march, looked up once so that the loop has no ring arithmetic.
template <class Update>
struct Route {
  using Real = typename Update::Real;
  static constexpr int lead = Update::radius;  ///< Entries before the first plane to update.
  static constexpr int entries = longest_march + 2 * Update::radius + 2;

  std::array<const Real*, entries> values;
  std::array<const Label*, Update::labelled ? entries : 1> labels;
  std::array<std::array<const Real*, entries>, std::max(Update::inputs, 1)> inputs;
  std::array<Real*, entries> result;
  std::array<unsigned, entries> faces;

  /// The last loop turns ask for planes too many; they get the last one again.
  __device__ void look_up(const Sweep<Update>& sweep, int first, int end, int entry) {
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
    result[entry] = sweep.result.plane(updated);
    faces[entry] = sweep.edges.faces_at(2, updated);
  }
};

/// One thread's work in a Sweep, a plane at a time.
template <class Update, class Shape>
class Marcher {
 public:
  using Real = typename Update::Real;
  using Cells = Pack<Real, Shape::lanes>;

  struct Shared {
    Route<Update> route;
    // Two planes of each, used in turn, so that one barrier a plane is enough.
    alignas(16) std::array<Real, 2 * Shape::shared_cells> values;
    alignas(16) std::array<Label, Update::labelled ? 2 * Shape::shared_cells : 1> labels;
  };

  __device__ Marcher(const Edges& edges, const Route<Update>& route, unsigned tile)
      : place_(edges, tile) {
    values_.start(&route.values[route.lead], place_);
    if constexpr (Update::labelled) {
      labels_.start(&route.labels[route.lead], place_);
    }
    request_inputs(route, route.lead);
#pragma unroll
    for (int lane = 0; lane < Shape::lanes; ++lane) {
      lane_faces_ |= (edges.faces_at(0, place_.x + lane) | edges.faces_at(1, place_.y))
                     << (8 * lane);
    }
  }

  __device__ void update_plane(const Update& update, Shared& shared, int entry) {
    const Route<Update>& route = shared.route;
    const int turn = (entry & 1) * Shape::shared_cells;
    const std::array<Cells, Update::inputs> inputs = inputs_;
    values_.advance(shared.values.data() + turn, place_);
    if constexpr (Update::labelled) {
      labels_.advance(shared.labels.data() + turn, place_);
      labels_.request(&route.labels[entry + 1], place_);
      prefetch_to_cache(route.labels[entry + 2 + Update::radius], place_.own.source);
    }
    values_.request(&route.values[entry + 1], place_);
    request_inputs(route, entry + 1);
    prefetch_to_cache(route.values[entry + 2 + Update::radius], place_.own.source);
    __syncthreads();
    if (!place_.own.active()) {
      return;
    }
    const Cells result = update_cells(update, shared, turn, inputs, route.faces[entry]);
    if constexpr (Update::inputs > 1) {
      store_once(route.result[entry], place_.own.source, result);
    } else {
      *in_device_memory<Cells>(route.result[entry], place_.own.source) = result;
    }
  }

 private:
  __device__ void request_inputs(const Route<Update>& route, int entry) {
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
  Column<Real, Shape> values_;
  Column<Label, Shape> labels_;
  std::array<Cells, Update::inputs> inputs_{};
  unsigned lane_faces_ = 0;  ///< A byte for each lane.
};

/// A block owns an x-y tile and marches through `depth` planes.
template <class Update, class Shape, int BlocksPerMultiprocessor>
__global__ void __launch_bounds__(Shape::threads, BlocksPerMultiprocessor)
    sweep_kernel(const __grid_constant__ Sweep<Update> sweep, int depth) {
  await_kernel_before();
  static_assert(Route<Update>::entries <= Shape::threads);
  __shared__ typename Marcher<Update, Shape>::Shared shared;
  const int first = static_cast<int>(sweep.planes.begin) + static_cast<int>(blockIdx.y) * depth;
  const int end = std::min(first + depth, static_cast<int>(sweep.planes.end));

  if (threadIdx.x < Route<Update>::entries) {
    shared.route.look_up(sweep, first, end, static_cast<int>(threadIdx.x));
  }
  // The padding lanes of a ragged pack see cells that nobody publishes, and labels index tables.
  if (Update::labelled && sweep.edges.layout.nx % Shape::lanes != 0) {
    for (unsigned cell = threadIdx.x; cell < shared.labels.size(); cell += Shape::threads) {
      shared.labels[cell] = 0;
    }
  }
  __syncthreads();

  Marcher<Update, Shape> marcher(sweep.edges, shared.route, blockIdx.x);
  for (int entry = Update::radius; entry < Update::radius + end - first; ++entry) {
    marcher.update_plane(sweep.update, shared, entry);
  }
}

template <class Shape, int BlocksPerMultiprocessor, class Update>
void launch_sweep(Sweep<Update> sweep, cudaStream_t stream) {
  // Long marches read fewer planes twice, but neighbours drift apart and miss each other's halos.
  constexpr Index march = Update::radius > 2 && Shape::lanes == 4 ? longest_march : 32;
  const Layout& layout = sweep.edges.layout;
  const Index tiles = ceil_div(layout.nx, Shape::width) * ceil_div(layout.ny, Shape::rows);
  for_each_march(sweep.planes, tiles, march, [&](Range planes, dim3 blocks, int depth) {
    sweep.planes = planes;
    launch(sweep_kernel<Update, Shape, BlocksPerMultiprocessor>, blocks, Shape::threads, stream,
           sweep, depth);
  });
}

/// Tiles as measured on an H100, with as many blocks at once as need not spill registers.
template <class Update>
void run(const Sweep<Update>& sweep, cudaStream_t stream) {
  constexpr bool wide = Update::radius > 1;
  constexpr bool light = sizeof(typename Update::Real) == 4 && !Update::labelled;
  constexpr bool heavy =
      Update::labelled && (Update::inputs > 0 || sizeof(typename Update::Real) == 8);
  if (sweep.edges.layout.ny == 1) {
    launch_sweep<TileShape<Update, 128, 1>, (wide || heavy) ? 4 : 6>(sweep, stream);
    return;
  }
  if constexpr (wide) {
    launch_sweep<TileShape<Update, 32, 8>, 2>(sweep, stream);
  } else if constexpr (light && Update::inputs == 0) {
    launch_sweep<TileShape<Update, 32, 8>, 4>(sweep, stream);
  } else {
    launch_sweep<TileShape<Update, 32, 4>, heavy ? 5 : 6>(sweep, stream);
  }
}

}  // namespace spillway::cuda
