#pragma once

#include "kernels/stencil.hpp"
#include "kernels/tally.hpp"
#include "kernels/wired_star.hpp"
#include "solvers/materials.hpp"

namespace spillway::heat {

/// What a face of the grid does to the cell behind it during one step.
template <class Real>
struct FaceExchange {
  Real weight;        ///< The axis' weight, or 0 where the face conducts nothing.
  Real resistance;    ///< Of the surface film, in units of one cell of conductivity 1.
  Real temperature;   ///< Beyond the film.
  Real inflow;        ///< A prescribed flux.
  Real uniform_gain;  ///< `gain(1)`, which spares a uniform grid the division.

  /// The rise for each degree of difference. Half a cell and the surface film conduct in series.
  SPILLWAY_PORTABLE Real gain(Real own_conductivity) const {
    const Real half_cell = 2 * own_conductivity;
    return weight * (half_cell / std::fma(half_cell, resistance, Real{1}));
  }
};

/// One step's numbers. Conductivities are scaled by the largest and heat capacities by the
/// smallest, so that float32 holds them in any units; every term is then a temperature rise.
template <class Real>
struct StepWeights {
  Triple<Real> axis;  ///< dt k / (C h^2)
  Real source;        ///< Multiplies the source field or, where there is none, is the source.
  std::array<FaceExchange<Real>, face_count> faces;
};

/// Scaled material properties, by label.
template <class Real>
struct MaterialTables {
  FaceConductivities<Real> conductivity;
  const Real* inverse_capacity;
  std::array<Real, 2> pair_inverse_capacity;  ///< For the first two labels.
};

/// A forward Euler step of C dT/dt = div(k grad T) + q by finite volumes.
template <class RealType, Materials Count, bool SourceField>
struct Update {
  using Real = RealType;
  static constexpr int radius = 1;
  static constexpr bool labelled = Count != Materials::one;
  static constexpr int inputs = SourceField ? 1 : 0;
  static constexpr int table_room =
      Count == Materials::many ? most_fused_labels * (1 + most_fused_labels) : 0;

  StepWeights<Real> weights;
  MaterialTables<Real> materials;

  template <class Node>
  SPILLWAY_PORTABLE Real operator()(const Node& cell) const {
    Real rise = inner_change(cell);
    if (cell.faces != 0) {
      rise += sum_over_faces<Real>(cell.faces, [&](int face) { return face_change(cell, face); });
    }
    return changed(cell, rise);
  }

  /// Beyond a face lies the cell's mirror image, which draws no heat.
  template <class Node>
  SPILLWAY_PORTABLE Real inner_change(const Node& cell) const {
    Real rise = weights.source;
    if constexpr (SourceField) {
      rise *= cell.input[0];
    }
    for (int axis = 0; axis < 3; ++axis) {
      const Real from_above = flow(cell.label.centre, cell.label.above[axis][0], cell.value.centre,
                                   cell.value.above[axis][0]);
      const Real to_below = flow(cell.label.below[axis][0], cell.label.centre,
                                 cell.value.below[axis][0], cell.value.centre);
      rise = std::fma(weights.axis[axis], from_above - to_below, rise);
    }
    return rise;
  }

  template <class Node>
  SPILLWAY_PORTABLE Real face_change(const Node& cell, int face) const {
    const FaceExchange<Real>& beyond = weights.faces[face];
    const auto own = cell.label.centre;
    const Real gain = labelled ? beyond.gain(conductivity(own, own)) : beyond.uniform_gain;
    return std::fma(gain, beyond.temperature - cell.value.centre, beyond.inflow);
  }

  template <class Node>
  SPILLWAY_PORTABLE Real changed(const Node& cell, Real rise) const {
    if constexpr (labelled) {
      return without_tiny(std::fma(inverse_capacity(cell.label.centre), rise, cell.value.centre));
    } else {
      return without_tiny(cell.value.centre + rise);
    }
  }

  template <class Move>
  SPILLWAY_PORTABLE Update with_tables(const Move& move) const {
    const int count = materials.conductivity.count;
    Update moved = *this;
    moved.materials.inverse_capacity = move(materials.inverse_capacity, count, 0);
    moved.materials.conductivity.table =
        move(materials.conductivity.table, count * count, most_fused_labels);
    return moved;
  }

 private:
  /// Both cells at a face ask for the same, so a kernel that has both works it out once.
  template <class AnyLabel>
  SPILLWAY_PORTABLE Real flow(AnyLabel low, AnyLabel high, Real below, Real above) const {
    return conductivity(low, high) * (above - below);
  }

  template <class AnyLabel>
  SPILLWAY_PORTABLE Real conductivity(AnyLabel own, AnyLabel other) const {
    return materials.conductivity.template between<Count>(own, other);
  }

  template <class AnyLabel>
  SPILLWAY_PORTABLE Real inverse_capacity(AnyLabel own) const {
    if constexpr (Count == Materials::many) {
      return entry_for(materials.inverse_capacity, own);
    } else {
      const auto [first, second] = materials.pair_inverse_capacity;
      return own != 0 ? second : first;
    }
  }
};

/// Its slots are the temperature, any labels, and any source.
template <class Kind>
using WiredStep =
    Chain<WiredStar<Kind,
                    Either<Kind::labelled && Kind::inputs != 0, From<0, 1, 2>,
                           Either<Kind::labelled || Kind::inputs != 0, From<0, 1>, From<0>>>,
                    To<0>>>;

/// A cell's temperature, and its heat per volume.
template <class RealType>
struct Measure {
  using Real = RealType;

  double reference;        ///< Cells hold their difference from this temperature.
  const double* capacity;  ///< [label]; 0 for void.

  SPILLWAY_PORTABLE bool counts(Label label) const { return capacity[label] > 0; }

  SPILLWAY_PORTABLE Terms operator()(Real stored, Label label) const {
    const double temperature = reference + static_cast<double>(stored);
    return {temperature, capacity[label] * temperature};
  }
};

}  // namespace spillway::heat
