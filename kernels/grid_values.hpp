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
  int cubic_axis =
      -1;  ///< If it lies above the nodes along this axis alone, it may take a cubic instead.

  SPILLWAY_PORTABLE bool is_staggered() const {
    return (other_side[0] | other_side[1] | other_side[2]) != 0;
  }

  SPILLWAY_PORTABLE const T* row(int y, int z) const { return values.plane(z) + y * pitch; }

  SPILLWAY_PORTABLE T at(int x, int y, int z) const {
    if (!is_staggered()) {
      return row(y, z)[x];
    }
    if (T value = 0; cubic_axis >= 0 && find_cubic(x, y, z, value)) {
      return value;
    }
    return mean_along(2, z, [&](int plane) {
      return mean_along(1, y, [&](int line) {
        return mean_along(0, x, [&](int column) { return row(line, plane)[column]; });
      });
    });
  }

 private:
  /// A value of 0 is taken to lie in a void, which a cubic would overshoot beside.
  SPILLWAY_PORTABLE bool find_cubic(int x, int y, int z, T& sum) const {
    const Axis& along = cubic_axis == 0 ? axes[0] : (cubic_axis == 1 ? axes[1] : axes[2]);
    const int node = cubic_axis == 0 ? x : (cubic_axis == 1 ? y : z);
    const int first = larger(0, smaller(node - 2, along.count - 4));
    bool is_smooth = !(node == 0 && along.odd_below) && !(node == along.count && along.odd_above);
    SPILLWAY_ROLLED
    for (int i = 0; i < 4; ++i) {
      const int k = first + i - node;
      const T value = row(y + (cubic_axis == 1 ? k : 0),
                          z + (cubic_axis == 2 ? k : 0))[x + (cubic_axis == 0 ? k : 0)];
      // This is 16 times Lagrange's weight.
      const auto factor = [&](int other) SPILLWAY_INLINE {
        return other == i ? 1 : 2 * (node - first - other) - 1;
      };
      const int product = factor(0) * factor(1) * factor(2) * factor(3) * (i % 2 == 0 ? -1 : 1);
      const int weight = i % 3 == 0 ? product / 3 : product;
      sum = static_cast<T>(sum + static_cast<T>(weight) * value / 16);
      is_smooth = is_smooth && value != 0;
    }
    return is_smooth;
  }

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
