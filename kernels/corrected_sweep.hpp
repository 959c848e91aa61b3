#pragma once

#include "kernels/placed_items.hpp"
#include "kernels/stencil.hpp"

namespace spillway {

/// A Sweep whose results are then corrected near each face, in the faces' order, and which takes
/// any items that are launched next. CUDA does as much of that in one kernel as gains; other
/// back ends run the parts in turn. A `Face` has:
///
///   Range nodes;             // Those that it corrects, along its axis. It may be empty.
///   Box box;                 // The same cells, within the sweep's planes.
///   PlaneRing<Real> memory;  // [filter][row][column] of the box, or null.
///   static constexpr int filters;
///   static constexpr int input;  // The one of the sweep's that it needs.
///   Real corrected(line, node, input, result, memory) const;  // The line is along its axis.
///   void as_box_loop(use) const;  // Calls `use` with a BoxLoop that does the same.
template <PointUpdate Update, class Face, PlacedItems Items>
struct CorrectedSweep {
  static constexpr bool divisible_by_rows = true;  // It takes nothing where there are bands.

  Sweep<Update> sweep;
  std::array<Face, face_count> faces;
  Items items{};

  bool take(const Items& offered) {
    const bool fits = items.size() == 0 && offered.is_placed() &&
                      offered.planes.clipped(sweep.planes) == offered.planes;
    items = fits ? offered : items;
    return fits;
  }

  template <class Run>
  void for_each_part(const Run& run) const {
    run(sweep);
    for (const Face& face : faces) {
      if (face.box.cells() > 0) {
        face.as_box_loop(run);
      }
    }
    if (items.size() > 0) {
      run(items);
    }
  }
};

}  // namespace spillway
