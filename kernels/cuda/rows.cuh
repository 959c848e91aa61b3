#pragma once

#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/tile.cuh"
#include "kernels/rows.hpp"

namespace spillway::cuda {

inline constexpr int row_loop_threads = 64;

/// A warp for each row.
template <class Operation>
__global__ void __launch_bounds__(row_loop_threads, 16)
    row_kernel(const __grid_constant__ Operation operation) {
  await_kernel_before();
  const Index number = (Index{blockIdx.x} * row_loop_threads + threadIdx.x) / row_lanes;
  if (number >= operation.planes.size() * operation.rows) {
    return;
  }
  const auto lane = static_cast<int>(threadIdx.x % row_lanes);
  const auto row =
      operation.row(static_cast<int>(number % operation.rows),
                    static_cast<int>(operation.planes.begin + number / operation.rows));
  typename Operation::Sums sums{};
  if (__any_sync(all_lanes, visit_lane(row, operation.columns, lane, sums)) != 0) {
#pragma unroll
    for (int i = 0; i < sums.size; ++i) {
      const double own = sums[i];
      double total = 0;
      // Adding a zero changes no sum.
      for (unsigned some = __ballot_sync(all_lanes, own != 0); some != 0; some &= some - 1) {
        total += __shfl_sync(all_lanes, own, __ffs(static_cast<int>(some)) - 1);
      }
      sums[i] = total;
    }
  }
  if (lane == 0) {
    row.finish(sums);
  }
}

template <RowLoop Operation>
void run(const Operation& operation, cudaStream_t stream) {
  const Index threads = operation.planes.size() * operation.rows * row_lanes;
  launch(row_kernel<Operation>, static_cast<unsigned>(ceil_div(threads, row_loop_threads)),
         row_loop_threads, stream, operation);
}

}  // namespace spillway::cuda
