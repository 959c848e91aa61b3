#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>

#include "core/layout.hpp"
#include "core/plane_ring.hpp"
#include "kernels/axis.hpp"
#include "kernels/values.hpp"

namespace spillway {

/// A cell and its neighbours along the storage axes: `below[axis][i]` lies i + 1 cells away.
template <class T, int Radius>
struct Star {
  T centre;
  Triple<std::array<T, Radius>> below;
  Triple<std::array<T, Radius>> above;
};

/// `read(dx, dy, dz)` gives each of its cells.
template <class T, class Read>
SPILLWAY_PORTABLE Star<T, 1> star_of(const Read& read) {
  return {read(0, 0, 0),
          {{{read(-1, 0, 0)}, {read(0, -1, 0)}, {read(0, 0, -1)}}},
          {{{read(1, 0, 0)}, {read(0, 1, 0)}, {read(0, 0, 1)}}}};
}

/// The grid's six faces are numbered 2 * axis for the low one and 2 * axis + 1 for the high one.
inline constexpr int face_count = 6;

/// Adds up `term(face)` for each of `faces`, in order. A GPU wants little code; a CPU wants no
/// loop, so that it can take many cells at once.
template <class Real, class Term>
SPILLWAY_PORTABLE Real sum_over_faces(unsigned faces, const Term& term) {
  Real sum = 0;
#ifdef __CUDA_ARCH__
  for (; faces != 0; faces &= faces - 1) {
    sum += term(__ffs(static_cast<int>(faces)) - 1);
  }
#else
  SPILLWAY_UNROLL
  for (int face = 0; face < face_count; ++face) {
    const Real more = sum + term(face);
    sum = (faces >> face & 1U) != 0 ? more : sum;
  }
#endif
  return sum;
}

/// All that a point update may know of one cell.
template <class Real, int Radius, int Inputs, class AnyLabel = Label>
struct Point {
  Star<Real, Radius> value;
  Star<AnyLabel, Radius> label;    ///< Set only for an update that is `labelled`.
  std::array<Real, Inputs> input;  ///< Other arrays, at this cell alone.
  unsigned faces;                  ///< A bit for each watched face that the cell touches.
};

template <class Update>
using PointOf = Point<typename Update::Real, Update::radius, Update::inputs>;

/// The physics of one stage: a pure function from a cell's surroundings to its new value.
template <class Update>
concept PointUpdate = std::is_trivially_copyable_v<Update> &&
    requires(const Update& update, const PointOf<Update>& point) {
  { Update::labelled } -> std::convertible_to<bool>;
  { update(point) } -> std::same_as<typename Update::Real>;
};

/// What lies beyond the grid's faces: its mirror image, or the opposite side.
struct Edges {
  Layout layout;
  Triple<bool> periodic{};
  unsigned watched_faces = 0;  ///< Faces at which the update has more to do than mirroring.
  /// Whether mirrors pass through the end cells' centres, and not along their outer faces.
  bool through_end_cells = false;

  /// The cell that stands in for cell `i`, which is at most a stencil's radius outside.
  SPILLWAY_PORTABLE int fold(int axis, int i) const {
    const int n = extent(axis);
    const bool has_ghosts = axis == 2 && periodic[2];  // The engine supplies those planes.
    if (has_ghosts || (i >= 0 && i < n)) {
      return i;
    }
    if (n == 1) {
      return 0;
    }
    const Axis::Ends mirror =
        through_end_cells ? Axis::Ends::mirror_through : Axis::Ends::mirror_beyond;
    return Axis{n, periodic[axis] ? Axis::Ends::periodic : mirror}.fold(i).index;
  }

  SPILLWAY_PORTABLE unsigned faces_at(int axis, int i) const {
    const unsigned touched = (i == 0 ? 1U : 0U) | (i == extent(axis) - 1 ? 2U : 0U);
    return (touched << (2 * axis)) & watched_faces;
  }

  constexpr Index pitch() const { return layout.pitch; }

  SPILLWAY_PORTABLE int extent(int axis) const {
    return axis == 0 ? layout.nx : (axis == 1 ? layout.ny : layout.nz);
  }
};

/// Reads a cell's star straight from an array, for work that is too rare to be tiled.
template <int Radius, class T>
SPILLWAY_PORTABLE Star<T, Radius> star_at(const PlaneRing<const T>& array, const Edges& edges,
                                          int x, int y, int z) {
  const Index pitch = edges.layout.pitch;
  const T* row = array.plane(z) + y * pitch;
  Star<T, Radius> star{row[x], {}, {}};
  SPILLWAY_UNROLL
  for (int i = 0; i < Radius; ++i) {
    star.below[0][i] = row[edges.fold(0, x - 1 - i)];
    star.above[0][i] = row[edges.fold(0, x + 1 + i)];
    star.below[1][i] = row[(edges.fold(1, y - 1 - i) - y) * pitch + x];
    star.above[1][i] = row[(edges.fold(1, y + 1 + i) - y) * pitch + x];
    star.below[2][i] = array.plane(edges.fold(2, z - 1 - i))[y * pitch + x];
    star.above[2][i] = array.plane(edges.fold(2, z + 1 + i))[y * pitch + x];
  }
  return star;
}

/// The same for all that an update or a measure with no inputs may know.
template <class Function>
SPILLWAY_PORTABLE PointOf<Function> point_at(const PlaneRing<const typename Function::Real>& values,
                                             const PlaneRing<const Label>& labels,
                                             const Edges& edges, int x, int y, int z) {
  PointOf<Function> point{};
  point.value = star_at<Function::radius>(values, edges, x, y, z);
  if constexpr (Function::labelled) {
    point.label = star_at<Function::radius>(labels, edges, x, y, z);
  }
  point.faces = edges.faces_at(0, x) | edges.faces_at(1, y) | edges.faces_at(2, z);
  return point;
}

/// Applies a point update to every cell of some planes. `result` may be one of `inputs`.
template <PointUpdate Update>
struct Sweep {
  using Real = typename Update::Real;
  static constexpr bool divisible_by_rows = true;

  Edges edges;
  Range planes;
  PlaneRing<const Real> values;
  PlaneRing<const Label> labels;
  std::array<PlaneRing<const Real>, Update::inputs> inputs;
  PlaneRing<Real> result;
  Update update;
};

}  // namespace spillway
