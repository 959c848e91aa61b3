#pragma once

#include "kernels/general_sweep.hpp"

// Each component of the velocity lies on the faces of voxels, and the pressure at their centres.
// Components and axes are those of storage. The viscosity and the mean pressure gradient are 1, and
// the field `pressure` leaves that gradient out.
namespace spillway::flow {

/// What lies around one component at one face, in five bits. An open face has two counts, for the
/// next two axes in turn: how many times more than a neighbour at rest the walls hold it back.
struct Walls {
  static constexpr int bits = 5;
  static constexpr int counts = 5;
  static constexpr int closed = 31;

  static constexpr int code_of(int first, int second) { return first + counts * second; }
};

/// Gives way where the flow converges, and at once resists a change in that.
template <class RealType>
struct Compress {
  using Real = RealType;
  enum Input { pressure, velocity, previous = 4 };
  static constexpr auto reads() {
    constexpr Reach x{.up = {1, 0, 0}};
    constexpr Reach y{.up = {0, 1, 0}};
    constexpr Reach z{.up = {0, 0, 1}};
    return Array{Reach{}, x, y, z, x, y, z};
  }
  static constexpr int outputs = 1;

  Array<Real, 3> per_length;
  Real gain;
  Real gain_before;

  template <class Cell>
  SPILLWAY_PORTABLE Array<Real, outputs> operator()(const Cell& cell) const {
    const Real change =
        multiply_add(gain_before, divergence(cell, previous), -gain * divergence(cell, velocity));
    return {without_tiny(cell(pressure) + change)};
  }

 private:
  template <class Cell>
  SPILLWAY_PORTABLE Real divergence(const Cell& cell, int first) const {
    return multiply_add(per_length[0], cell(first, 1, 0, 0) - cell(first),
                        multiply_add(per_length[1], cell(first + 1, 0, 1, 0) - cell(first + 1),
                                     per_length[2] * (cell(first + 2, 0, 0, 1) - cell(first + 2))));
  }
};

/// The forces on the fluid, times the square of the finest spacing.
template <class RealType>
struct Forces {
  using Real = RealType;
  enum Input { velocity, pressure = 3, low_walls, high_walls, previous };
  static constexpr auto reads() {
    constexpr Reach star = Reach::star(1);
    constexpr Reach label = Reach{}.of_labels();
    return Array{star,    star,    star,   Reach{.down = {1, 1, 1}}, label, label,
                 Reach{}, Reach{}, Reach{}};
  }
  static constexpr int outputs = 3;

  Array<Real, 3> weights;  ///< 1 / h^2
  Array<Real, 3> per_length;
  Array<Real, 3> drive;

  template <int Along, class Cell>
  SPILLWAY_PORTABLE static int walls(const Cell& cell) {
    return (cell.label(low_walls) | cell.label(high_walls) << 8) >> (Walls::bits * Along) &
           Walls::closed;
  }

  /// What the walls add to the weights of the neighbours.
  template <int Along, class Cell>
  SPILLWAY_PORTABLE Real held(const Cell& cell) const {
    const int code = walls<Along>(cell);
    const int second = code * 13 >> 6;  // That divides by Walls::counts.
    return multiply_add(weights[(Along + 1) % 3], static_cast<Real>(code - Walls::counts * second),
                        weights[(Along + 2) % 3] * static_cast<Real>(second));
  }

  /// That, with the weights of the neighbours that are at rest.
  template <int Along, class Cell>
  SPILLWAY_PORTABLE Real wall_weight(const Cell& cell) const {
    constexpr int own = velocity + Along;
    Real sum = held<Along>(cell);
    SPILLWAY_UNROLL
    for (int side = -1; side <= 1; side += 2) {
      sum += cell(own, side, 0, 0) == 0 ? weights[0] : 0;
      sum += cell(own, 0, side, 0) == 0 ? weights[1] : 0;
      sum += cell(own, 0, 0, side) == 0 ? weights[2] : 0;
    }
    return sum;
  }

  /// Against the flow.
  template <int Along, class Cell>
  SPILLWAY_PORTABLE Real friction(const Cell& cell) const {
    constexpr int own = velocity + Along;
    const Real here = cell(own);
    Real sum = held<Along>(cell) * here;
    sum = multiply_add(weights[0], (here - cell(own, -1, 0, 0)) + (here - cell(own, 1, 0, 0)), sum);
    sum = multiply_add(weights[1], (here - cell(own, 0, -1, 0)) + (here - cell(own, 0, 1, 0)), sum);
    return multiply_add(weights[2], (here - cell(own, 0, 0, -1)) + (here - cell(own, 0, 0, 1)),
                        sum);
  }

  template <int Along, class Cell>
  SPILLWAY_PORTABLE Real push(const Cell& cell) const {
    const Real behind =
        cell(pressure, Along == 0 ? -1 : 0, Along == 1 ? -1 : 0, Along == 2 ? -1 : 0);
    return multiply_add(per_length[Along], behind - cell(pressure), drive[Along]);
  }
};

/// Moves the fluid by the forces on it, with the momentum of its last move.
template <class Real>
struct Accelerate : Forces<Real> {
  Real gain;
  Real momentum;

  template <class Cell>
  SPILLWAY_PORTABLE Array<Real, 3> operator()(const Cell& cell) const {
    return {next<0>(cell), next<1>(cell), next<2>(cell)};
  }

 private:
  template <int Along, class Cell>
  SPILLWAY_PORTABLE Real next(const Cell& cell) const {
    const Real here = cell(Forces<Real>::velocity + Along);
    const Real force = this->template push<Along>(cell) - this->template friction<Along>(cell);
    const Real move =
        multiply_add(gain, force, momentum * (here - cell(Forces<Real>::previous + Along)));
    const Real moved = without_tiny(here + move);
    return this->template walls<Along>(cell) == Walls::closed ? 0 : moved;
  }
};

}  // namespace spillway::flow
