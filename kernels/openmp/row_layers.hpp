#pragma once

#include "kernels/layers.hpp"

namespace spillway::openmp {

/// What the layers hold for some cells of a row that all lie in the same ones. An axis with none is
/// given a row of zeros, so that one loop with no branch serves every face, edge and corner.
template <class Real>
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
      gains_[axis] = inside ? layer.gain_at(cell[axis]) : zeros;
      decays_[axis] = inside ? layer.decay_at(cell[axis]) : zeros;
      gain_[axis] = *gains_[axis];
      decay_[axis] = *decays_[axis];
    }
  }

  SPILLWAY_PORTABLE Real stretch(int x, int axis, int filter, Real derivative) const {
    const Index column = x - first_;
    return stretched(axis == 0 ? gains_[0][column] : gain_[axis],
                     axis == 0 ? decays_[0][column] : decay_[axis], derivative,
                     memory_[axis][filter * filter_strides_[axis] + column]);
  }

 private:
  int first_;
  Array<Real*, 3> memory_;
  Array<Index, 3> filter_strides_;
  Array<const Real*, 3> gains_;
  Array<const Real*, 3> decays_;
  Array<Real, 3> gain_;  ///< Along y and z, the whole row has the first cell's.
  Array<Real, 3> decay_;
};

/// For cells that lie in no layer.
struct NoRowLayers {
  template <class Real>
  SPILLWAY_PORTABLE static Real stretch(int /*x*/, int /*axis*/, int /*filter*/, Real derivative) {
    return derivative;
  }
};

}  // namespace spillway::openmp
