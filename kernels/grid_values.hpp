#pragma once

#include "core/plane_ring.hpp"
#include "kernels/axis.hpp"
#include "kernels/values.hpp"

namespace spillway {

/// A field's values at the grid's own cell centres or nodes. A staggered field gives the mean of
/// the values on either side.
template <class T>
struct GridValues {
  PlaneRing<const T> values;
  Index pitch;
  Array<int, 3> other_side{};  ///< -1 or 1 along a storage axis on which it is staggered, or 0.
  Array<Axis, 3> axes{};

  SPILLWAY_PORTABLE bool is_staggered() const {
    return (other_side[0] | other_side[1] | other_side[2]) != 0;
  }

  SPILLWAY_PORTABLE const T* row(int y, int z) const { return values.plane(z) + y * pitch; }

  SPILLWAY_PORTABLE T at(int x, int y, int z) const {
    if (!is_staggered()) {
      return row(y, z)[x];
    }
    return mean_along(2, z, [&](int plane) {
      return mean_along(1, y, [&](int line) {
        return mean_along(0, x, [&](int column) { return row(line, plane)[column]; });
      });
    });
  }

 private:
  template <class Read>
  SPILLWAY_PORTABLE T mean_along(int axis, int i, const Read& read) const {
    const int count = other_side[axis] != 0 ? 2 : 1;
    T sum = 0;
    for (int side = 0; side < count; ++side) {
      const Axis::Image image = axes[axis].fold(i + side * other_side[axis]);
      const T value = read(image.index);
      sum = static_cast<T>(image.negated ? sum - value : sum + value);
    }
    return count == 2 ? static_cast<T>(sum / 2) : sum;
  }
};

}  // namespace spillway
