#pragma once

#include "kernels/layers.hpp"

namespace spillway::openmp {

/// What the layers hold for some cells of a row that all lie in the same ones. An axis with none is
/// given a row of zeros, so that one loop with no branch serves every face, edge and corner.
template <class Real, int Columns = 2>
class RowLayers {
 public:
  /// `zeros` must reach as far as the cells from `x` on.
  SPILLWAY_PORTABLE RowLayers(const Layers<Real>& layers, int x, int y, int z, Real* zeros)
      : first_(x) {
    const Array cell{x, y, z};
    SPILLWAY_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Layer<Real>& layer = layers.nearest(axis, cell[axis]);
      const bool inside = layer.contains(cell[axis]);
      memory_[axis] = inside ? layer.memory_at(axis, x, y, z) : zeros;
      filter_strides_[axis] = inside ? layer.filter_stride : 0;
      SPILLWAY_UNROLL
      for (int column = 0; column < Columns; ++column) {
        const Real* first = inside ? layer.profile_at(column, cell[axis]) : zeros;
        along_row_[column] = axis == 0 ? first : along_row_[column];
        of_row_[axis][column] = *first;
      }
    }
  }

  SPILLWAY_PORTABLE Real profile_at(int x, int axis, int column) const {
    return axis == 0 ? along_row_[column][x - first_] : of_row_[axis][column];
  }

  /// The filter's gain is in that `column` of the profile.
  SPILLWAY_PORTABLE Real stretch(int x, int axis, int filter, Real derivative,
                                 int column = 0) const {
    return stretched(profile_at(x, axis, column), profile_at(x, axis, column + 1), derivative,
                     memory_[axis][filter * filter_strides_[axis] + (x - first_)]);
  }

 private:
  int first_;
  Array<Real*, 3> memory_;
  Array<Index, 3> filter_strides_;
  Array<const Real*, Columns> along_row_{};
  Array<Array<Real, Columns>, 3> of_row_;  ///< Along y and z, the whole row has the first cell's.
};

/// For cells that lie in no layer.
struct NoRowLayers {
  template <class Real>
  SPILLWAY_PORTABLE static Real stretch(int /*x*/, int /*axis*/, int /*filter*/, Real derivative,
                                        int /*column*/ = 0) {
    return derivative;
  }
};

}  // namespace spillway::openmp
