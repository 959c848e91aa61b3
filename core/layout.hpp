#pragma once

#include <optional>

#include "core/range.hpp"

namespace spillway {

/// How a grid lies in memory: nz planes of ny padded rows of nx cells.
///
/// These are storage axes. Axes of one cell are moved out of the way, so that a 2D grid is many
/// planes of one row and can stream, and a 1D grid is one row. A wide and shallow 3D grid is
/// swapped: its planes are stacked along y, which makes them smaller.
struct Layout {
  int nx = 1;
  int ny = 1;
  int nz = 1;
  Index pitch = 4;                 ///< Cells from one row to the next.
  Triple<int> user_axis{0, 1, 2};  ///< The user's axis that each storage axis stands for.

  /// Whether rows lie in another order than in the user's files.
  constexpr bool swapped() const { return user_axis[2] == 1 && ny > 1; }
  constexpr Index plane_stride() const { return pitch * ny; }
  constexpr Index plane_cells() const { return Index{nx} * ny; }
  constexpr Range planes() const { return {0, nz}; }
  /// The user's face that a stored one stands for, both numbered 2 * axis + (1 if it is high).
  constexpr int user_face(int face) const { return 2 * user_axis[face / 2] + face % 2; }

  /// The storage axis that stands for one of the user's.
  constexpr int storage_axis(int axis) const {
    return user_axis[0] == axis ? 0 : (user_axis[1] == axis ? 1 : 2);
  }

  template <class T>
  constexpr Triple<T> from_user(const Triple<T>& values) const {
    return {values[user_axis[0]], values[user_axis[1]], values[user_axis[2]]};
  }
};

/// The shape decides whether a 3D grid is `swapped`, unless that is given.
constexpr Layout layout_of(const Triple<Index>& shape, std::optional<bool> swapped = std::nullopt) {
  const bool has_x = shape[0] > 1;
  const bool has_y = shape[1] > 1;
  const bool has_z = shape[2] > 1;
  Layout layout;
  if (!has_x && has_y) {
    layout.user_axis = {1, 0, 2};
  } else if (!has_x && has_z) {
    layout.user_axis = {2, 0, 1};
  } else if (has_y && (!has_z || swapped.value_or(shape[1] >= 2 * shape[2]))) {
    layout.user_axis = {0, 2, 1};
  }
  const Triple<Index> stored = layout.from_user(shape);
  layout.nx = static_cast<int>(stored[0]);
  layout.ny = static_cast<int>(stored[1]);
  layout.nz = static_cast<int>(stored[2]);
  // Kernels load four cells at once. Long rows can afford to start on a cache line as well.
  layout.pitch = round_up(layout.nx, layout.nx >= 512 ? 32 : 4);
  return layout;
}

}  // namespace spillway
