#pragma once

#include "kernels/tally.hpp"
#include "solvers/materials.hpp"

namespace spillway::conduction {

/// What a cell draws from its surroundings, and would draw for each unit that it lay below them.
template <class Real>
struct Balance {
  Real inflow;
  Real conductance;
};

/// The voxels as a network of conductances, scaled by the largest conductivity and finest spacing.
/// The only watched faces are those with fixed values: 1 on the low one, and 0 on the high. With a
/// periodic drive there are none, and the field is the potential's difference from an even fall.
template <class RealType, Materials Count = Materials::many>
struct Network {
  using Real = RealType;
  static constexpr int radius = 1;
  static constexpr bool labelled = true;
  static constexpr int inputs = 0;

  Triple<Real> weights;  ///< 1 / h^2
  Triple<Real> falls;    ///< That even fall, from one voxel to the next.
  Real end_weight;       ///< That of the axis with the fixed values.
  bool on_centres;       ///< They are the end voxels' own, and not half a voxel further out.
  FaceConductivities<Real> conductivity;

  SPILLWAY_PORTABLE Real across(Label own, Label other) const {
    return conductivity.template between<Count>(own, other);
  }

  SPILLWAY_PORTABLE static Real end_value(unsigned faces) {
    constexpr unsigned low_faces = 0b010101;
    return (faces & low_faces) != 0 ? 1 : 0;
  }

  template <class Cell>
  SPILLWAY_PORTABLE Real fall_from_below(const Cell& cell, int axis) const {
    return cell.value.below[axis][0] - cell.value.centre + falls[axis];
  }

  template <class Cell>
  SPILLWAY_PORTABLE Real fall_to_above(const Cell& cell, int axis) const {
    return cell.value.centre - cell.value.above[axis][0] + falls[axis];
  }

  /// A mirror image adds to the conductance but draws nothing, which only slows an iteration.
  template <class Cell>
  SPILLWAY_PORTABLE Balance<Real> balance(const Cell& cell) const {
    const Real here = cell.value.centre;
    Balance<Real> sum{0, 0};
    SPILLWAY_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Real below = across(cell.label.centre, cell.label.below[axis][0]);
      const Real above = across(cell.label.centre, cell.label.above[axis][0]);
      const Real drawn =
          std::fma(below, fall_from_below(cell, axis), -above * fall_to_above(cell, axis));
      sum = {std::fma(weights[axis], drawn, sum.inflow),
             std::fma(weights[axis], below + above, sum.conductance)};
    }
    if (cell.faces != 0) {
      const Real own = end_weight * across(cell.label.centre, cell.label.centre);
      sum = {on_centres ? 0 : std::fma(2 * own, end_value(cell.faces) - here, sum.inflow),
             sum.conductance + own};
    }
    return sum;
  }
};

/// A stretched Jacobi sweep. Voxels that conduct nothing become 0.
template <class Real, Materials Count>
struct Relax : Network<Real, Count> {
  Real stretch;

  SPILLWAY_PORTABLE Real operator()(const Point<Real, 1, 0>& cell) const {
    const Balance<Real> sum = this->balance(cell);
    // A GPU is slow to divide 0, which the inflow often is.
    const Real next = std::fma(stretch / (sum.conductance > 0 ? sum.conductance : 1), sum.inflow,
                               cell.value.centre);
    return sum.conductance > 0 ? without_tiny(next) : 0;
  }
};

template <class Real>
struct Inflow : Network<Real> {
  SPILLWAY_PORTABLE Real operator()(const Point<Real, 1, 0>& cell) const {
    return without_tiny(this->balance(cell).inflow);
  }
};

/// The flux along a storage axis at a voxel's centre: the mean of that through its two faces.
template <class Real>
struct Flux : Network<Real> {
  int axis;
  Real scale;  ///< The largest conductivity over the spacing.

  SPILLWAY_PORTABLE Real operator()(const Point<Real, 1, 0>& cell) const {
    const Real here = cell.value.centre;
    const Label own = cell.label.centre;
    Real sum = 0;
    SPILLWAY_UNROLL
    for (int along = 0; along < 3; ++along) {
      if (along == axis) {
        sum = std::fma(
            this->across(own, cell.label.below[along][0]), this->fall_from_below(cell, along),
            this->across(own, cell.label.above[along][0]) * this->fall_to_above(cell, along));
      }
    }
    if ((cell.faces >> (2 * axis) & 3U) != 0) {
      const Real fall = this->end_value(cell.faces) > 0 ? 1 - here : here;
      sum += this->on_centres ? sum : 2 * this->across(own, own) * fall;
    }
    return without_tiny(scale * sum / 2);
  }
};

template <class Real>
struct CrossFlux : Flux<Real> {
  Flux<Real> second;

  SPILLWAY_PORTABLE Terms operator()(const Point<Real, 1, 0>& cell) const {
    return {Flux<Real>::operator()(cell), second(cell)};
  }
};

/// What a voxel's high faces and any fixed one dissipate.
template <class Real>
struct Power : Network<Real> {
  SPILLWAY_PORTABLE Terms operator()(const Point<Real, 1, 0>& cell) const {
    const double here = cell.value.centre;
    const Label own = cell.label.centre;
    double power = 0;
    SPILLWAY_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const double fall = here - cell.value.above[axis][0] + this->falls[axis];
      power +=
          double{this->weights[axis]} * this->across(own, cell.label.above[axis][0]) * fall * fall;
    }
    if (cell.faces != 0 && !this->on_centres) {
      const double rise = this->end_value(cell.faces) - here;
      power += 2.0 * this->end_weight * this->across(own, own) * rise * rise;
    }
    return {power, 0};
  }
};

}  // namespace spillway::conduction
