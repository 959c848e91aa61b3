#pragma once

#include "kernels/general_sweep.hpp"

// How an update learns of the cells around its values. All numbers are relative to vacuum, and for
// one step.
namespace spillway::maxwell {

/// What a cell does to E: inertia (E' - E) + drag E = the curl of H.
template <class Real>
struct alignas(2 * sizeof(Real)) Dielectric {
  Real inertia;  ///< Infinite in a perfect conductor.
  Real drag;
};

/// Loss acts on the mean of E over a step, which is stable however great it is. A little more than
/// half of the drag keeps it so in spite of rounding.
template <class Real>
SPILLWAY_PORTABLE Dielectric<Real> dielectric_of(Real permittivity, Real drag) {
  constexpr auto half = static_cast<Real>(sizeof(Real) == 4 ? 0.5 + 0x1p-21 : 0.5 + 0x1p-50);
  return {multiply_add(half, drag, permittivity), drag};
}

/// The cells that meet at the edges and faces on the low sides of one.
inline constexpr Reach cells_below{{1, 1, 1}, {}, true};

/// Cells hold labels, and a table says what each is. They are the update's `input`.
template <class RealType>
struct Labelled {
  using Real = RealType;
  static constexpr auto dielectric_reads() { return Array{cells_below.of_labels()}; }
  static constexpr auto magnetic_reads() { return Array{Reach{{1, 1, 1}}.of_labels()}; }

  const Dielectric<Real>* dielectrics;
  const Real* reluctivities;  ///< 1 / permeability

  template <class T, class Cell>
  SPILLWAY_PORTABLE static T entry(const T* table, const Cell& cell, int input, Array<int, 3> at) {
    return table[cell.label(input, at[0], at[1], at[2])];
  }

  template <class Cell>
  SPILLWAY_PORTABLE Dielectric<Real> dielectric(const Cell& cell, int input,
                                                Array<int, 3> at) const {
    return entry(dielectrics, cell, input, at);
  }

  template <class Cell>
  SPILLWAY_PORTABLE Real reluctivity(const Cell& cell, int input, Array<int, 3> at) const {
    return entry(reluctivities, cell, input, at);
  }
};

/// Cells hold their own numbers, in the update's inputs from `input` on.
template <class RealType>
struct Graded {
  using Real = RealType;
  static constexpr auto dielectric_reads() { return Array{cells_below, cells_below}; }
  static constexpr auto magnetic_reads() { return Array{Reach{{1, 1, 1}}}; }

  Real pole_drag;  ///< What poles add to every cell.

  template <class Cell>
  SPILLWAY_PORTABLE Dielectric<Real> dielectric(const Cell& cell, int input,
                                                Array<int, 3> at) const {
    return dielectric_of(cell(input, at[0], at[1], at[2]),
                         cell(input + 1, at[0], at[1], at[2]) + pole_drag);
  }

  template <class Cell>
  SPILLWAY_PORTABLE static Real reluctivity(const Cell& cell, int input, Array<int, 3> at) {
    return cell(input, at[0], at[1], at[2]);
  }

  /// Every cell has the same poles.
  template <class T, class Cell>
  SPILLWAY_PORTABLE static T entry(const T* table, const Cell& /*cell*/, int /*input*/,
                                   Array<int, 3> /*at*/) {
    return *table;
  }
};

/// The offset of one of the four cells around the low edge along an axis.
SPILLWAY_PORTABLE Array<int, 3> around_edge(int axis, int corner) {
  const auto along = [&](int other) SPILLWAY_INLINE {
    return other == axis ? 0 : -(corner >> ((other + 2 - axis) % 3) & 1);
  };
  return {along(0), along(1), along(2)};
}

/// The mean of what `value_at(offset)` gives for those four. Like cells give just their value.
template <class ValueAt>
SPILLWAY_PORTABLE auto edge_mean(int axis, const ValueAt& value_at) {
  const auto at = [&](int corner) SPILLWAY_INLINE { return value_at(around_edge(axis, corner)); };
  return ((at(0) + at(1)) + (at(2) + at(3))) / 4;
}

}  // namespace spillway::maxwell
