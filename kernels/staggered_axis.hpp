#pragma once

#include "kernels/values.hpp"

// First derivatives along one axis of a staggered grid. Values lie on the nodes or on the midpoints
// above them, and a derivative lies on the others. Each operator here is minus the transpose of the
// one that goes back, so a pair of them conserves energy in any medium.
namespace spillway {

/// How far a derivative reaches near a closed face, at any order.
inline constexpr int closure_radius = 4;

/// The weights at one index. Each pair is for a result on the node, and on the midpoint.
template <class Real>
struct AxisRow {
  /// Of the values, from the lowest that `closure_radius` reaches.
  Array<Array<Real, 2 * closure_radius>, 2> direct;
  /// The same derivative times its length, as a blend of the differences of neighbouring values.
  Array<Array<Real, 2 * closure_radius - 1>, 2> blend;
  Array<Real, 2> inverse_length;
};

/// In each derivative here, `at(k)` is the value whose index is k more than the result's, and `up`
/// is 1 if the result lies on a midpoint.
template <class Real, int Radius>
struct StaggeredAxis {
  int count;  ///< Of the nodes.
  int first;  ///< Cells outside these stay 0. They let those inside end a layer with no special
              ///< case.
  int end;
  int first_plain;  ///< Cells outside these are near a closed face, and take their row's weights.
  int end_plain;
  int step;  ///< 0 along an axis of one node, which is its own neighbour.
  Array<Real, Radius> weights;
  int row_count;
  const AxisRow<Real>* rows;  ///< The one in the middle stands for all that a long axis has there.

  SPILLWAY_PORTABLE bool is_updated(int i) const { return i >= first && i < end; }
  SPILLWAY_PORTABLE bool is_plain(int i) const { return i >= first_plain && i < end_plain; }
  SPILLWAY_PORTABLE int radius_at(int i) const { return is_plain(i) ? Radius : closure_radius; }

  SPILLWAY_PORTABLE const AxisRow<Real>& row(int i) const {
    return rows[larger(smaller(i, row_count / 2), i - (count - row_count))];
  }

  template <class At>
  SPILLWAY_PORTABLE Real plain(int up, const At& at) const {
    Real sum = weights[0] * (at(up) - at(up - 1));
    SPILLWAY_UNROLL
    for (int k = 1; k < Radius; ++k) {
      sum = multiply_add(weights[k], at(up + k) - at(up - 1 - k), sum);
    }
    return sum;
  }

  template <class At>
  SPILLWAY_PORTABLE Real closed(int i, int up, const At& at) const {
    const auto& own = row(i).direct[up];
    Real sum = 0;
    SPILLWAY_UNROLL
    for (int tap = 0; tap < own.size; ++tap) {
      // A value beyond the face has no weight.
      const int k = larger(-i, smaller(tap + up - closure_radius, count - 1 - i));
      sum = multiply_add(own[tap], at(k), sum);
    }
    return sum;
  }

  /// These two never reach across a cut, which lies between neighbouring stresses whose `side(k)`
  /// differs. A stress takes its own difference for each that lies beyond one. So a uniform strain
  /// stays exact, and nothing passes through a crack, however thin.
  template <class At, class Side>
  SPILLWAY_PORTABLE Real cut_gradient(int i, int up, const At& at, const Side& side) const {
    const auto difference = [&](int m) SPILLWAY_INLINE {
      return at(m + up) - (i + m + up > 0 ? at(m + up - 1) : 0);
    };
    const AxisRow<Real>& own = row(i);
    Real sum = 0;
    around(i, 0, up, side, [&](int m, bool joined) SPILLWAY_INLINE {
      sum = multiply_add(own.blend[up][closure_radius - 1 + m], difference(joined ? m : 0), sum);
    });
    return sum * own.inverse_length[up];
  }

  template <class At, class Side>
  SPILLWAY_PORTABLE Real cut_divergence(int i, int up, const At& at, const Side& side) const {
    Real sum = 0;
    SPILLWAY_ROLLED
    for (int own = up - 1; own <= up; ++own) {
      Real stress = 0;
      around(i, own, 1 - up, side, [&](int m, bool joined) SPILLWAY_INLINE {
        const int from = joined ? m : own;
        stress = multiply_add(row(i + from).blend[1 - up][closure_radius - 1 + own + m - 2 * from],
                              at(from), stress);
      });
      sum = stress - sum;
    }
    return sum * row(i).inverse_length[up];
  }

 private:
  /// Calls `visit(k, joined)` for each stress that is blended with the one at `own`, if that
  /// exists.
  template <class Side, class Visit>
  SPILLWAY_PORTABLE void around(int i, int own, int on_midpoints, const Side& side,
                                const Visit& visit) const {
    const int ways = i + own >= 0 && i + own < count - on_midpoints ? 2 : 0;
    SPILLWAY_ROLLED
    for (int turn = 0; turn < ways; ++turn) {
      const int way = 2 * turn - 1;
      const int farthest =
          smaller(radius_at(i) - 1, way < 0 ? i + own : count - on_midpoints - 1 - i - own);
      bool joined = true;
      SPILLWAY_ROLLED
      for (int away = turn; away <= farthest; ++away) {
        joined = joined && side(own + way * away) == side(own);
        visit(own + way * away, joined);
      }
    }
  }
};

}  // namespace spillway
