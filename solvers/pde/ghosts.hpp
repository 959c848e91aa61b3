#pragma once

#include "kernels/face_cells.hpp"

// Values beyond a closed face. NVRTC compiles this, so it uses no standard header.
namespace spillway::pde {

/// A cell's indices along the storage axes, and then which of two pairs of closures it takes: an
/// upwind difference has one for each way that the flow can go.
using Place = Array<int, 4>;

/// How the values beyond a face follow from those inside it, and from a datum.
template <class Real>
struct Closure {
  static constexpr int most_ghosts = 5;
  static constexpr int most_cells = 12;

  int cells;  ///< With none, the face is left to whatever gives the values inside.
  int has_datum;
  int is_value;  ///< Whether the datum is a value, and not a gradient.
  /// By ghost, outwards. They are for each cell's difference from the first, so that a constant is
  /// continued exactly. The first cell's own place holds the datum's weight.
  Array<Array<Real, most_cells>, most_ghosts> weights;
};

/// A place on a line along a storage axis, as it is seen from the nearer face.
struct Outlook {
  Place place;
  int axis;
  int count;

  SPILLWAY_PORTABLE int side() const { return place[axis] < 0 ? 0 : 1; }
  /// It is negative inside the grid.
  SPILLWAY_PORTABLE int ghost() const {
    return place[axis] < 0 ? -1 - place[axis] : place[axis] - count;
  }
  SPILLWAY_PORTABLE Place inside(int cell) const {
    Place other = place;
    other[axis] = side() == 0 ? cell : count - 1 - cell;
    return other;
  }
};

/// `value(place)`, continued by the axis's two `closures`. `datum(place, side)` is taken at the
/// cell that touches the face.
template <class Real, class Value, class Datum>
SPILLWAY_PORTABLE Real continued(const Value& value, const Datum& datum,
                                 const Closure<Real>* closures, const Outlook& at) {
  const Closure<Real>& closure = closures[at.side()];
  const bool is_ghost = at.ghost() >= 0 && closure.cells > 0;
  const Real nearest = value(is_ghost ? at.inside(0) : at.place);
  if (!is_ghost) {
    return nearest;
  }
  const auto& weights = closure.weights[at.ghost()];
  Real sum =
      closure.has_datum != 0
          ? weights[0] * (datum(at.inside(0), at.side()) - (closure.is_value != 0 ? nearest : 0))
          : 0;
  SPILLWAY_ROLLED
  for (int cell = 1; cell < closure.cells; ++cell) {
    sum = multiply_add(weights[cell], value(at.inside(cell)) - nearest, sum);
  }
  return nearest + sum;
}

/// The same for a coefficient, which has no datum and may jump. It is mirrored unless its highest
/// difference shows it to be smooth, which that then costs no order.
template <class Real, class Value>
SPILLWAY_PORTABLE Real continued_if_smooth(const Value& value, const Closure<Real>* closures,
                                           const Outlook& at) {
  const Closure<Real>& closure = closures[at.side()];
  const Real mirrored = value(at.place);
  if (at.ghost() < 0 || closure.cells == 0) {
    return mirrored;
  }
  Real nearest = 0;
  Real sum = 0;
  Real swing = 0;
  Real roughness = 0;
  int binomial = 1;
  SPILLWAY_ROLLED
  for (int cell = 0; cell < closure.cells; ++cell) {
    const Real own = value(at.inside(cell));
    nearest = cell == 0 ? own : nearest;
    sum = multiply_add(closure.weights[at.ghost()][cell], own - nearest, sum);
    swing = magnitude_of(own - nearest) > swing ? magnitude_of(own - nearest) : swing;
    roughness = multiply_add(static_cast<Real>(binomial), own - nearest, roughness);
    binomial = -binomial * (closure.cells - 1 - cell) / (cell + 1);
  }
  return 4 * magnitude_of(roughness) <= swing ? nearest + sum : mirrored;
}

template <class Real, int Radius, class Value>
SPILLWAY_PORTABLE Array<Real, 2 * Radius + 1> line_of(const Value& value, Place place, int axis,
                                                      bool flows_down = false) {
  place[3] = flows_down ? 1 : 0;
  Array<Real, 2 * Radius + 1> line;
  place[axis] -= Radius;
  SPILLWAY_ROLLED
  for (int i = 0; i < line.size; ++i, ++place[axis]) {
    line[i] = value(place);
  }
  return line;
}

}  // namespace spillway::pde
