#pragma once

#include <span>

#include "kernels/backends.hpp"
#include "kernels/cuda/box.cuh"
#include "kernels/cuda/corrected_cells.cuh"
#include "kernels/cuda/items.cuh"
#include "kernels/cuda/sweep.cuh"
#include "kernels/transposed_sweep.hpp"

namespace spillway::cuda {

/// The planes in which the faces of x and y get kernels of their own. They hold up a block's march,
/// which in a large grid costs more than launches do. A face of z must correct its planes after
/// them.
template <class Work>
Range planes_corrected_apart(const Work& work) {
  constexpr Index most_cells_together = Index{1} << 22;
  if (work.cells() <= most_cells_together) {
    return {};
  }
  const Range planes = work.sweep.planes;
  const Range low = work.faces[4].box.planes;
  const Range high = work.faces[5].box.planes;
  return {low.empty() ? planes.begin : low.end, high.empty() ? planes.end : high.begin};
}

template <class Update, class Face, class Items>
void run(const CorrectedSweep<Update, Face, Items>& work, cudaStream_t stream) {
  if (work.is_small()) {
    run_by_cells(work, stream);
    return;
  }
  const Range apart = planes_corrected_apart(work);
  run_sweep(work.sweep, Corrections<Face>{work.faces, apart}, stream);
  for (Face face : std::span(work.faces).first(4)) {
    face.box.planes = face.box.planes.clipped(apart);
    if (face.box.cells() > 0) {
      face.as_box_loop([stream](const auto& loop) { run(loop, stream); });
    }
  }
  if (work.items.size() > 0) {
    run(work.items, stream);
  }
}

template <class Step, class Layer>
void run(const TransposedSweep<Step, Layer>& work, cudaStream_t stream) {
  work.for_each_part([stream](const auto& part) { run_on_cuda(part, stream); });
}

}  // namespace spillway::cuda
