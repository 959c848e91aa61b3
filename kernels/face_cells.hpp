#pragma once

#include "kernels/general_sweep.hpp"

// Cells near a face at which no mirror will do. A sweep takes every face for a mirror, and these
// cells are then updated again, one by one. NVRTC compiles this, so it uses no standard header.
namespace spillway {

/// How many cells from each stored face are such cells.
using FaceDepths = Array<int, 6>;

struct CellBlock {
  Array<int, 3> begin;
  Array<int, 3> end;

  constexpr Index side(int axis) const {
    return end[axis] > begin[axis] ? end[axis] - begin[axis] : 0;
  }
  constexpr Index cells() const { return side(0) * side(1) * side(2); }
};

/// Those of some cells that are near each face. No cell is in two of the blocks.
constexpr Array<CellBlock, 6> face_blocks(const FaceDepths& depths, const Array<int, 3>& extent,
                                          CellBlock rest) {
  Array<CellBlock, 6> blocks{};
  for (int face = 5; face >= 0; --face) {
    const int axis = face / 2;
    const bool high = face % 2 == 1;
    int cut = high ? extent[axis] - depths[face] : depths[face];
    cut = cut < rest.begin[axis] ? rest.begin[axis] : (cut > rest.end[axis] ? rest.end[axis] : cut);
    if (depths[face] > 0) {
      blocks[face] = rest;
      (high ? blocks[face].begin : blocks[face].end)[axis] = cut;
      (high ? rest.end : rest.begin)[axis] = cut;
    }
  }
  return blocks;
}

/// `Update` has `near_face(sweep, x, y, z)`, which reads the arrays itself. So where an output is
/// also an input, the sweep must have left these cells as they were.
template <class Update>
SPILLWAY_PORTABLE void update_near_face(const GeneralSweep<Update>& sweep, int x, int y, int z) {
  const auto results = sweep.update.near_face(sweep, x, y, z);
  SPILLWAY_UNROLL
  for (int i = 0; i < Update::outputs; ++i) {
    sweep.outputs[i].template plane<typename Update::Real>(z)[y * sweep.grid.pitch + x] =
        results[i];
  }
}

/// The same as a loop over items.
template <class Update>
struct FaceSweep {
  GeneralSweep<Update> sweep;
  Array<CellBlock, 6> blocks;
  Index cells;

  constexpr Index size() const { return cells; }

  SPILLWAY_PORTABLE void operator()(Index item) const {
    int face = 0;
    for (; item >= blocks[face].cells(); ++face) {
      item -= blocks[face].cells();
    }
    const CellBlock& block = blocks[face];
    const Index row = item / block.side(0);
    update_near_face(sweep, block.begin[0] + static_cast<int>(item % block.side(0)),
                     block.begin[1] + static_cast<int>(row % block.side(1)),
                     block.begin[2] + static_cast<int>(row / block.side(1)));
  }
};

}  // namespace spillway
