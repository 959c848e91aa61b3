#pragma once

#include "kernels/staggered_axis.hpp"
#include "solvers/propagation/domain.hpp"

namespace spillway::propagation {

/// The cells by a closed face whose derivatives are its own. A high face's last holds no midpoint.
inline constexpr std::array<int, 2> closure_cells{7, 8};
/// Those derivatives read nothing further from the face than this.
inline constexpr int closure_depth = closure_cells[1] + closure_radius;
/// The two faces' closures may overlap, but each must fit.
inline constexpr Index least_closed_nodes = 8;

/// First derivatives at unit spacing on a staggered line, whose ends may be closed: free or rigid.
/// They sum by parts, so energy is conserved if each value counts with its `length`.
struct ClosedLine {
  /// The stored nodes along one of the user's axes.
  ClosedLine(const Domain& domain, int axis, int stencil_radius)
      : nodes(domain.stored().shape[axis]),
        closed{domain.reflects(2 * axis), domain.reflects(2 * axis + 1)},
        radius(stencil_radius) {}

  double length(Index i, bool on_midpoint) const;
  /// The part of a `value` in the derivative at `i`, times the length there.
  double weight(Index i, bool on_midpoint, Index value) const;
  /// The same for the difference of the two values on either side of the place `other`.
  double blend(Index i, bool on_midpoint, Index other) const;

  /// The cells that are not near a closed face.
  Range plain() const {
    return {closed[0] ? closure_cells[0] : 0, nodes - (closed[1] ? closure_cells[1] : 0)};
  }

  Index nodes;
  std::array<bool, 2> closed;
  int radius;

 private:
  double midpoint_blend(Index i, Index other) const;
};

}  // namespace spillway::propagation
