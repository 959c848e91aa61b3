#pragma once

#include "kernels/placed_items.hpp"
#include "kernels/stencil.hpp"

namespace spillway {

/// A Sweep whose results are then corrected near each face, in the faces' order. It takes any items
/// that are launched next, and, if it is small, any probes' sums that were launched aside just
/// before. CUDA does as much of that in one kernel as gains; other back ends run the parts in turn.
/// A `Face` has:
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

  using Aside = SumTaps<StoredCells<typename Update::Real>>;

  Sweep<Update> sweep;
  std::array<Face, face_count> faces;
  Items items{};
  Aside aside{};

  Index cells() const { return sweep.planes.size() * sweep.edges.layout.plane_cells(); }
  bool is_small() const { return cells() <= most_small_cells; }

  bool take_aside(const Aside& offered) {
    aside = is_small() ? offered : aside;
    return is_small();
  }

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
    if (aside.size() > 0) {
      run(aside);
    }
  }
};

}  // namespace spillway
