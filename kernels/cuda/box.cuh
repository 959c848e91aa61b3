#pragma once

#include "kernels/box.hpp"
#include "kernels/cuda/launch.cuh"

namespace spillway::cuda {

inline constexpr int box_threads = 256;

/// For short rows: a thread for each cell.
template <class Operation>
__global__ void box_cell_kernel(const __grid_constant__ Operation operation) {
  await_kernel_before();
  const Box& box = operation.box;
  const auto columns = static_cast<unsigned>(box.columns);
  const unsigned cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell < box.plane_cells()) {
    operation.template strip<1>(static_cast<int>(cell % columns), static_cast<int>(cell / columns),
                                static_cast<int>(box.planes.begin + blockIdx.y))(0);
  }
}

/// For long rows: a block for each piece of one. Neighbouring blocks follow each other across the
/// box's thin side, and so share its cells in the cache. Those of an operation that only streams
/// through its arrays keep to one plane, and so to few pages.
template <class Operation>
__global__ void box_row_kernel(const __grid_constant__ Operation operation, int piece) {
  await_kernel_before();
  const Box& box = operation.box;
  const auto rows = static_cast<unsigned>(box.rows);
  const auto planes = static_cast<unsigned>(box.planes.size());
  const unsigned line = blockIdx.x % (rows * planes);
  constexpr bool streams = requires {
    operation.template strip<whole_row>(0, 0, 0).load(0);
  };
  const bool rows_first = streams || rows < planes;
  const unsigned y = rows_first ? line % rows : line / planes;
  const unsigned z = rows_first ? line / rows : line % planes;
  const int x = static_cast<int>(blockIdx.x / (rows * planes)) * piece;
  const auto strip = operation.template strip<whole_row>(x, static_cast<int>(y),
                                                         static_cast<int>(box.planes.begin + z));
  const auto end = static_cast<unsigned>(std::min(piece, box.columns - x));
  unsigned lane = threadIdx.x;
  if constexpr (streams) {
    // A store could change the next load, so the compiler would never have several in flight.
    constexpr int batch = 4;
    for (; lane < end; lane += batch * blockDim.x) {
      std::array<decltype(strip.load(0)), batch> loaded;
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        if (lane + i * blockDim.x < end) {
          loaded[i] = strip.load(static_cast<int>(lane + i * blockDim.x));
        }
      }
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        if (lane + i * blockDim.x < end) {
          strip.store(static_cast<int>(lane + i * blockDim.x), loaded[i]);
        }
      }
    }
  } else {
    for (; lane < end; lane += blockDim.x) {
      strip(static_cast<int>(lane));
    }
  }
}

/// Long pieces spread the cost of preparing a strip, but few of them would not fill a GPU.
inline int row_piece(const Box& box) {
  constexpr Index blocks_to_fill_gpu = 1024;
  return box_threads *
         static_cast<int>(std::clamp<Index>(box.cells() / box_threads / blocks_to_fill_gpu, 1, 8));
}

template <BoxLoop Operation>
void run(Operation operation, cudaStream_t stream) {
  constexpr bool by_rows = Operation::widest_strip == whole_row;
  const Box all = operation.box;
  const Index cells = by_rows ? all.columns : all.plane_cells();
  const auto threads = static_cast<unsigned>(std::min<Index>(round_up(cells, 32), box_threads));
  const int piece = row_piece(all);
  const auto blocks =
      static_cast<unsigned>(by_rows ? ceil_div(cells, piece) * all.rows : ceil_div(cells, threads));
  // CUDA's limits on a grid's x and y.
  const Index most_planes = by_rows ? ((Index{1} << 31) - 1) / blocks : 65535;
  for (Index z = all.planes.begin; z < all.planes.end; z += most_planes) {
    operation.box.planes = all.planes.clipped({z, z + most_planes});
    const auto planes = static_cast<unsigned>(operation.box.planes.size());
    if constexpr (by_rows) {
      launch(box_row_kernel<Operation>, blocks * planes, threads, stream, operation, piece);
    } else {
      launch(box_cell_kernel<Operation>, dim3(blocks, planes), threads, stream, operation);
    }
  }
}

}  // namespace spillway::cuda
