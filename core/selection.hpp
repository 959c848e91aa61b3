#pragma once

#include "core/grid.hpp"

namespace spillway {

/// The cells first, first + stride, ... along one axis; `count` of them.
struct Strided {
  Index first = 0;
  Index count = 1;
  Index stride = 1;

  bool operator==(const Strided&) const = default;

  constexpr Index at(Index position) const { return first + position * stride; }

  /// The positions whose cells lie in `cells`.
  constexpr Range positions_in(Range cells) const {
    const auto before = [this](Index cell) {
      return std::min(count, ceil_div(std::max<Index>(cell - first, 0), stride));
    };
    return {before(cells.begin), before(cells.end)};
  }
};

/// A cropped, strided or sliced box of cells.
using Selection = Triple<Strided>;

constexpr Selection select_all(const Triple<Index>& shape) {
  return {Strided{0, shape[0], 1}, Strided{0, shape[1], 1}, Strided{0, shape[2], 1}};
}

constexpr Triple<Index> shape_of(const Selection& selection) {
  return {selection[0].count, selection[1].count, selection[2].count};
}

/// The grid whose cell centres are those of the selected cells.
inline Grid selected_grid(const Grid& grid, const Selection& selection) {
  Grid selected = grid;
  for (int axis = 0; axis < 3; ++axis) {
    const Strided& along = selection[axis];
    const auto stride = static_cast<double>(along.stride);
    selected.shape[axis] = along.count;
    selected.spacing[axis] *= stride;
    selected.origin[axis] +=
        (static_cast<double>(along.first) + (1 - stride) * grid.centre_offset()) *
        grid.spacing[axis];
  }
  return selected;
}

}  // namespace spillway
