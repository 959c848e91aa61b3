#pragma once

#include "kernels/cuda/general_choice.cuh"
#include "kernels/cuda/general_parts.cuh"

namespace spillway::cuda {

template <class Kernel, class Update>
void run_as(GeneralSweep<Update> sweep, cudaStream_t stream) {
  const auto launch_part = [&](const GeneralPart& part) {
    sweep.first_plane = static_cast<int>(part.planes.begin);
    sweep.end_plane = static_cast<int>(part.planes.end);
    if constexpr (Kernel::shape.way == GeneralShape::Way::march) {
      launch(Kernel::function, part.blocks, part.threads, stream, sweep, part.depth);
    } else if constexpr (Kernel::shape.way == GeneralShape::Way::direct) {
      ImagesOfInputs<Update> images;
      find_images(sweep.inputs.items, images.items);
      launch(Kernel::function, part.blocks, part.threads, stream, sweep, images, part.first_row,
             part.band_bits);
    } else {
      launch(Kernel::function, part.blocks, part.threads, stream, UntiledSweep<Update>{sweep});
    }
  };
  for_each_part(Kernel::shape, sweep.grid, {sweep.first_plane, sweep.end_plane}, launch_part);
}

template <class Update>
void run(const GeneralSweep<Update>& sweep, cudaStream_t stream) {
  sweep.grid.extent[1] == 1 ? run_as<GeneralKernel<Update, true>>(sweep, stream)
                            : run_as<GeneralKernel<Update, false>>(sweep, stream);
}

}  // namespace spillway::cuda
