#pragma once

#include "kernels/fused_sweep.hpp"
#include "kernels/stencil.hpp"

namespace spillway {

/// A PointUpdate of radius 1 as a FusedSweep takes it. Its inputs are the star's values, any
/// labels, and then its own inputs.
template <PointUpdate Inner>
struct OfStar {
  using Real = typename Inner::Real;
  static_assert(Inner::radius == 1);
  static constexpr int first_input = Inner::labelled ? 2 : 1;
  static constexpr int outputs = 1;
  static constexpr bool takes_faces_apart =
      requires(const Inner& inner, const PointOf<Inner>& point) {
    inner.changed(point, inner.inner_change(point) + inner.face_change(point, 0));
  };
  static constexpr int table_room = [] {
    if constexpr (Inner::labelled) {
      return Inner::table_room;
    }
    return 0;
  }();

  static constexpr auto reads() {
    Array<Reach, first_input + Inner::inputs> reaches{Reach::star(1)};
    if constexpr (Inner::labelled) {
      reaches[1] = Reach::star(1).of_labels();
    }
    return reaches;
  }

  Inner inner;

  template <class Cell>
  SPILLWAY_PORTABLE Array<Real, outputs> operator()(const Cell& cell) const {
    return {inner(point_of(cell))};
  }

  template <class Cell>
  SPILLWAY_PORTABLE Real inner_change(const Cell& cell) const {
    return inner.inner_change(point_of(cell));
  }
  template <class Cell>
  SPILLWAY_PORTABLE Real face_change(const Cell& cell, int face) const {
    return inner.face_change(point_of(cell), face);
  }
  template <class Cell>
  SPILLWAY_PORTABLE Real changed(const Cell& cell, Real change) const {
    return inner.changed(point_of(cell), change);
  }

  template <class Move>
  SPILLWAY_PORTABLE OfStar with_tables(const Move& move) const {
    return {inner.with_tables(move)};
  }

 private:
  template <class Cell>
  SPILLWAY_PORTABLE static auto point_of(const Cell& cell) {
    using AnyLabel = Either<Inner::labelled, decltype(cell.label(0)), Label>;
    Point<Real, 1, Inner::inputs, AnyLabel> point{};
    point.value =
        star_of<Real>([&](int dx, int dy, int dz) SPILLWAY_INLINE { return cell(0, dx, dy, dz); });
    if constexpr (Inner::labelled) {
      point.label = star_of<AnyLabel>([&](int dx, int dy, int dz)
                                          SPILLWAY_INLINE { return cell.label(1, dx, dy, dz); });
    }
    if constexpr (Inner::inputs > 0) {
      SPILLWAY_UNROLL
      for (int i = 0; i < Inner::inputs; ++i) {
        point.input[i] = cell(first_input + i);
      }
    }
    point.faces = cell.faces;
    return point;
  }
};

template <PointUpdate Update, class Inputs, class Output>
using WiredStar = Wired<OfStar<Update>, Inputs, Output>;

}  // namespace spillway
