#pragma once

#include "kernels/backends.hpp"
#include "kernels/cuda/box.cuh"
#include "kernels/cuda/corrected_sweep.cuh"
#include "kernels/cuda/fused_launch.cuh"
#include "kernels/cuda/general_launch.cuh"
#include "kernels/cuda/items.cuh"
#include "kernels/cuda/rows.cuh"
#include "kernels/cuda/staggered.cuh"
#include "kernels/cuda/sweep.cuh"
#include "kernels/line_sums.hpp"
#include "kernels/tally.hpp"

namespace spillway {
namespace cuda {

/// A block for each band, a thread for each lane.
template <class Measure>
__global__ void tally_kernel(const __grid_constant__ Tally<Measure> tally) {
  await_kernel_before();
  // Plain storage, since shared variables may not have initialisers.
  __shared__ std::array<std::array<double, sizeof(Totals) / sizeof(double)>, tally_lanes> storage;
  auto* lanes = reinterpret_cast<Totals*>(storage.data());
  const int bands = tally_bands(tally.edges.layout);
  const auto lane = static_cast<int>(threadIdx.x);
  const auto z = static_cast<int>(tally.planes.begin + blockIdx.x / bands);

  lanes[lane] = tally.lane_totals(z, static_cast<int>(blockIdx.x % bands), lane);
  for (int half = tally_lanes / 2; half > 0; half /= 2) {
    __syncthreads();
    if (lane < half) {
      lanes[lane].merge(lanes[lane + half]);
    }
  }
  if (lane == 0) {
    tally.totals[blockIdx.x] = lanes[0];
  }
}

template <class Measure>
void run(const Tally<Measure>& tally, cudaStream_t stream) {
  const auto blocks = static_cast<unsigned>(tally.planes.size() * tally_bands(tally.edges.layout));
  launch(tally_kernel<Measure>, blocks, tally_lanes, stream, tally);
}

/// A warp for each row.
template <class Update>
__global__ void row_sum_kernel(const __grid_constant__ LineSums<Update> rows) {
  await_kernel_before();
  const Index row = (Index{blockIdx.x} * blockDim.x + threadIdx.x) / row_sum_lanes;
  if (row >= rows.size()) {
    return;
  }
  const double own = rows.lane_sum(row, static_cast<int>(threadIdx.x % row_sum_lanes));
  double sum = 0;
  for (int lane = 0; lane < row_sum_lanes; ++lane) {
    sum += __shfl_sync(all_lanes, own, lane);
  }
  if (threadIdx.x % row_sum_lanes == 0) {
    rows.sums[row] = sum;
  }
}

template <class Update>
void run(const LineSums<Update>& lines, cudaStream_t stream) {
  constexpr int threads = 256;
  const auto blocks = static_cast<unsigned>(ceil_div(lines.size() * lines.lanes(), threads));
  launch(lines.columns ? item_kernel<LineSums<Update>> : row_sum_kernel<Update>, blocks, threads,
         stream, lines);
}

}  // namespace cuda

template <class Operation>
void run_on_cuda(const Operation& operation, void* stream) {
  cuda::run(operation, static_cast<cudaStream_t>(stream));
}

}  // namespace spillway
