#pragma once

#include "kernels/general_sweep.hpp"

namespace spillway::test {

inline constexpr int update_kinds = 7;

/// Reads of every shape that the kernels treat in a way of their own. The last is too large for any
/// tile in shared memory.
template <int Kind>
constexpr auto reads_of_kind() {
  if constexpr (Kind == 0) {
    return Array{Reach{}, Reach{{0, 0, 0}, {0, 1, 1}}, Reach{{0, 0, 0}, {1, 0, 1}}};
  } else if constexpr (Kind == 1) {
    return Array{Reach{}, Reach{}, Reach{{1, 1, 1}, {}}, Reach{{1, 1, 1}, {}, true}.of_labels()};
  } else if constexpr (Kind == 2) {
    return Array{Reach::box(1), Reach{}.of_labels()};
  } else if constexpr (Kind == 3) {
    return Array{Reach{{2, 0, 3}, {5, 1, 0}}, Reach{{0, 2, 0}, {0, 3, 2}, true}};
  } else if constexpr (Kind == 4) {
    return Array{Reach{}, Reach{{0, 0, 2}, {0, 0, 1}}};
  } else if constexpr (Kind == 5) {
    return Array{Reach::star(4), Reach{{1, 1, 0}, {1, 1, 0}, true}};
  } else {
    return Array{Reach::box(3), Reach{{3, 3, 3}, {3, 3, 2}, true}};
  }
}

/// A weighted mean of the furthest cells that it may read, in which each counts differently, plus
/// a little of all else that a cell knows.
template <class RealType, int Kind>
struct Mix {
  using Real = RealType;
  static constexpr auto reads() { return reads_of_kind<Kind>(); }
  static constexpr int outputs = 1 + Kind % 3;
  static constexpr bool watches_faces = true;

  Real gain;

  template <class Cell>
  SPILLWAY_PORTABLE Array<Real, outputs> operator()(const Cell& cell) const {
    const double place = cell.position(0) + 2 * cell.position(1) - cell.position(2) + cell.time();
    const int index = cell.index(0) - cell.index(1) + cell.index(2) + static_cast<int>(cell.faces);
    const Real sum = sum_from<0>(cell) + static_cast<Real>(place + index) / 512;
    Array<Real, outputs> results{};
    SPILLWAY_UNROLL
    for (int i = 0; i < outputs; ++i) {
      results[i] = without_tiny(multiply_add(gain, sum, static_cast<Real>(i + 1) / 8));
    }
    return results;
  }

 private:
  template <int Input, class Cell>
  SPILLWAY_PORTABLE Real sum_from(const Cell& cell) const {
    if constexpr (Input == decltype(reads())::size) {
      return 0;
    } else {
      constexpr Reach reach = reads()[Input];
      Real sum =
          term<Input, 0, 0, 0>(cell, 9) + term<Input, -reach.down[0], 0, 0>(cell, 2) +
          term<Input, reach.up[0], 0, 0>(cell, 3) + term<Input, 0, -reach.down[1], 0>(cell, 4) +
          term<Input, 0, reach.up[1], 0>(cell, 5) + term<Input, 0, 0, -reach.down[2]>(cell, 6) +
          term<Input, 0, 0, reach.up[2]>(cell, 7);
      if constexpr (reach.corners) {
        sum += term<Input, -reach.down[0], -reach.down[1], -reach.down[2]>(cell, 1) +
               term<Input, reach.up[0], reach.up[1], reach.up[2]>(cell, 8) +
               term<Input, reach.up[0], -reach.down[1], 0>(cell, -2) +
               term<Input, -reach.down[0], reach.up[1], reach.up[2]>(cell, -3);
      }
      return sum / (Input + 1) + sum_from<Input + 1>(cell);
    }
  }

  template <int Input, int X, int Y, int Z, class Cell>
  SPILLWAY_PORTABLE static Real term(const Cell& cell, int weight) {
    if constexpr (reads()[Input].labels) {
      return static_cast<Real>(weight * cell.label(Input, X, Y, Z)) / 256;
    } else {
      return static_cast<Real>(weight) / 64 * cell(Input, X, Y, Z);
    }
  }
};

}  // namespace spillway::test
