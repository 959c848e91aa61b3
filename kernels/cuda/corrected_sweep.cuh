#pragma once

#include <span>

#include "kernels/cuda/box.cuh"
#include "kernels/cuda/items.cuh"
#include "kernels/cuda/sweep.cuh"

namespace spillway::cuda {

/// Looking for items, and the faces of x and y, hold up a block's march. Only a small grid saves
/// more than that in launches. In a large one they get kernels of their own, but for the planes
/// that a face of z must correct after them.
template <class Update, class Face, class Items>
void run(const CorrectedSweep<Update, Face, Items>& work, cudaStream_t stream) {
  const Range planes = work.sweep.planes;
  if (planes.size() * work.sweep.edges.layout.plane_cells() <= most_small_cells) {
    run_sweep(work.sweep, Corrections<Face>{work.faces}, work.items, stream);
    return;
  }
  const Range low = work.faces[4].box.planes;
  const Range high = work.faces[5].box.planes;
  const Range between{low.empty() ? planes.begin : low.end, high.empty() ? planes.end : high.begin};
  run_sweep(work.sweep, Corrections<Face>{work.faces, between}, Items{}, stream);
  for (Face face : std::span(work.faces).first(4)) {
    face.box.planes = face.box.planes.clipped(between);
    if (face.box.cells() > 0) {
      face.as_box_loop([stream](const auto& loop) { run(loop, stream); });
    }
  }
  if (work.items.size() > 0) {
    run(work.items, stream);
  }
}

}  // namespace spillway::cuda
