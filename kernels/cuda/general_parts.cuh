#pragma once

#include <span>

#include "kernels/cuda/general_shape.hpp"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/near_images.cuh"
#include "kernels/general_sweep.hpp"

// How a GeneralSweep is cut into launches, whatever its update.
namespace spillway::cuda {

struct GeneralPart {
  Range planes;
  dim3 blocks;
  dim3 threads;
  int depth = 0;      ///< Of a march.
  int first_row = 0;  ///< These two are for the direct kernel.
  int band_bits = 0;
};

template <class Launch>
void for_each_direct_part(const GeneralShape& shape, const SweepGrid& grid, Range all,
                          const Launch& launch_part) {
  constexpr Index most_blocks = 65535;  // CUDA's limit on a grid's y and z.
  // Blocks go through a launch's planes before its bands, so many planes would mean many pages.
  constexpr Index cells_in_a_launch = Index{1} << 26;
  constexpr int most_band_bits = 4;
  const Index nx = grid.extent[0];
  const Index ny = grid.extent[1];
  int band_bits = 0;
  while (band_bits < most_band_bits && (shape.rows << band_bits) < ny) {
    ++band_bits;
  }
  const Index band_rows = shape.rows << band_bits;
  const auto launches = static_cast<int>(ceil_div(
      all.size(), std::clamp<Index>(cells_in_a_launch / (nx * ny), 32, most_blocks >> band_bits)));
  for (int number = 0; number < launches; ++number) {
    const Range planes = Portion{number, launches}.of(all.size());
    for (Index y = 0; y < ny; y += most_blocks * band_rows) {
      const dim3 blocks(static_cast<unsigned>(ceil_div(nx, shape.width)),
                        static_cast<unsigned>(planes.size() << band_bits),
                        static_cast<unsigned>(std::min(ceil_div(ny - y, band_rows), most_blocks)));
      launch_part(GeneralPart{{all.begin + planes.begin, all.begin + planes.end},
                              blocks,
                              dim3(shape.columns, shape.rows),
                              0,
                              static_cast<int>(y),
                              band_bits});
    }
  }
}

template <class Launch>
void for_each_part(const GeneralShape& shape, const SweepGrid& grid, Range planes,
                   const Launch& launch_part) {
  const dim3 threads(shape.columns * shape.rows);
  if (shape.way == GeneralShape::Way::direct) {
    for_each_direct_part(shape, grid, planes, launch_part);
  } else if (shape.way == GeneralShape::Way::march) {
    const Index tiles =
        ceil_div(grid.extent[0], shape.width) * ceil_div(grid.extent[1], shape.rows);
    for_each_march(planes, tiles, shape.longest_march, [&](Range part, dim3 blocks, int depth) {
      launch_part(GeneralPart{part, blocks, threads, depth});
    });
  } else {
    const Index cells = planes.size() * grid.extent[0] * grid.extent[1];
    launch_part(GeneralPart{planes, static_cast<unsigned>(ceil_div(cells, threads.x)), threads});
  }
}

/// What the direct kernel needs to know of its inputs' faces.
inline void find_images(std::span<const Operand> inputs, std::span<Array<NearImages, 3>> images) {
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    for (int axis = 0; axis < 3; ++axis) {
      images[input][axis] = NearImages(inputs[input].axes[axis]);
    }
  }
}

}  // namespace spillway::cuda
