#pragma once

#include "kernels/stencil.hpp"

namespace spillway {

inline constexpr int most_fused_steps = 4;

/// An update of radius 1 that sees nothing but its own field, and treats both ways along an axis
/// alike to the last bit. The mirror image beyond a face then stays one as it is updated.
/// Mirrors must lie along the end cells' outer faces.
///
/// It also comes in parts, so that a kernel can take the faces of many cells at once. Its result is
/// `changed(cell, inner_change + sum)`, where the sum is of `face_change` over the cell's faces.
template <class Update>
concept Fusable =
    PointUpdate<Update> && Update::radius == 1 && Update::inputs == 0 && !Update::labelled &&
    requires(const Update& update, const PointOf<Update>& point) {
  update.changed(point, update.inner_change(point) + update.face_change(point, 0));
};

/// Applies several updates in turn to some planes, keeping the levels between them on chip. It
/// reads `most_fused_steps` planes further, and gives the bits of as many Sweeps.
template <Fusable Update>
struct FusedSweep {
  using Real = typename Update::Real;

  Edges edges;
  Range planes;
  PlaneRing<const Real> values;
  PlaneRing<Real> result;
  int steps;
  std::array<Update, most_fused_steps> updates;
};

/// Single cells of a level that a FusedSweep keeps on chip, worked out again from all that they
/// depend on. That is slow, and for probes alone.
template <class Update>
struct CellsAhead {
  using Real = typename Update::Real;

  FusedSweep<Update> sweep;  ///< With fewer steps than the most.

  SPILLWAY_PORTABLE Real operator()(int z, Index offset) const {
    const Index pitch = sweep.edges.layout.pitch;
    return after<most_fused_steps - 1>(
        {static_cast<int>(offset % pitch), static_cast<int>(offset / pitch), z});
  }

  template <int Steps>
  SPILLWAY_PORTABLE Real after(const Triple<int>& cell) const {
    const Edges& edges = sweep.edges;
    if constexpr (Steps == 0) {
      return sweep.values.plane(cell[2])[cell[1] * edges.layout.pitch + cell[0]];
    } else {
      const bool skipped = Steps > sweep.steps;
      std::array<Real, 1 + face_count> star{};
      for (int i = 0; i < (skipped ? 1 : 1 + face_count); ++i) {
        Triple<int> other = cell;
        if (const int axis = (i - 1) / 2; i > 0) {
          other[axis] = edges.fold(axis, cell[axis] + (i % 2 == 1 ? -1 : 1));
        }
        star[i] = after<Steps - 1>(other);
      }
      PointOf<Update> point{};
      point.value = {
          star[0], {{{star[1]}, {star[3]}, {star[5]}}}, {{{star[2]}, {star[4]}, {star[6]}}}};
      point.faces =
          edges.faces_at(0, cell[0]) | edges.faces_at(1, cell[1]) | edges.faces_at(2, cell[2]);
      return skipped ? star[0] : sweep.updates[Steps - 1](point);
    }
  }
};

}  // namespace spillway
