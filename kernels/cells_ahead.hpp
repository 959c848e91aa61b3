#pragma once

#include "kernels/fused_sweep.hpp"

namespace spillway {

/// Single cells of a step that a FusedSweep keeps on chip, worked out again from all that they
/// depend on. That is slow, and for probes alone.
template <class Updates>
struct CellsAhead {
  using Sweep = FusedSweep<Updates>;
  using Real = typename Updates::Real;

  Sweep sweep;  ///< With fewer steps than the most.
  int slot;

  SPILLWAY_PORTABLE Real operator()(int z, Index offset) const {
    const Index pitch = sweep.pitch();
    return after<Sweep::levels - Sweep::updates>(
        {static_cast<int>(offset % pitch), static_cast<int>(offset / pitch), z})[slot];
  }

 private:
  using Values = Array<Real, Sweep::slots>;  ///< Labels are among them.

  /// A cell, and then those below and above it along each axis.
  struct Neighbours {
    Array<Values, 7> cells;

    SPILLWAY_PORTABLE Real read(int from, int dx, int dy, int dz) const {
      const int axis = dx != 0 ? 0 : (dy != 0 ? 1 : 2);
      return cells[dx + dy + dz == 0 ? 0 : 2 * axis + (dx + dy + dz < 0 ? 1 : 2)][from];
    }
    SPILLWAY_PORTABLE Label read_label(int from, int dx, int dy, int dz) const {
      return static_cast<Label>(read(from, dx, dy, dz));
    }
  };

  SPILLWAY_PORTABLE Values stored_at(const Array<int, 3>& cell) const {
    const Index offset = cell[1] * sweep.pitch() + cell[0];
    Values values{};
    SPILLWAY_UNROLL
    for (int i = 0; i < Sweep::slots; ++i) {
      if (has_slot(Sweep::labels, i)) {
        values[i] = ring_of<const Label>(sweep.values[i]).plane(cell[2])[offset];
      } else if (has_slot(Sweep::loaded, i)) {
        values[i] = ring_of<const Real>(sweep.values[i]).plane(cell[2])[offset];
      }
    }
    return values;
  }

  template <int Levels>
  SPILLWAY_PORTABLE Values after(const Array<int, 3>& cell) const {
    if constexpr (Levels == 0) {
      return stored_at(cell);
    } else {
      const bool skipped = Levels > sweep.steps * Sweep::updates;
      Neighbours around{};
      SPILLWAY_ROLLED
      for (int i = 0; i < around.cells.size; ++i) {
        Array<int, 3> other = cell;
        if (const int axis = (i - 1) / 2; i > 0) {
          other[axis] = sweep.fold(axis, cell[axis] + (i % 2 == 1 ? -1 : 1));
        }
        around.cells[i] = after<Levels - 1>(other);
        if (skipped) {
          return around.cells[0];
        }
      }
      const unsigned faces =
          sweep.faces_at(0, cell[0]) | sweep.faces_at(1, cell[1]) | sweep.faces_at(2, cell[2]);
      const auto& chain = sweep.template chain_at<Levels - 1>();
      Values values = around.cells[0];
      apply_head(chain, cell_of(chain, sweep, around, cell, faces),
                 [&](int to, Real value) { values[to] = value; });
      return values;
    }
  }
};

}  // namespace spillway
