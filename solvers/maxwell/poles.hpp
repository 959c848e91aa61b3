#pragma once

#include "solvers/maxwell/update.hpp"

namespace spillway::maxwell {

/// A pole by the trapezoid rule, which is stable however fast it is. Its polarisation changes in a
/// step by `half_drag` (E + E') and by what it remembers. It keeps its state less the part that E'
/// adds, so that its stage can come before the curl's.
template <class Real>
struct alignas(4 * sizeof(Real)) SteppedPole {
  Real half_drag;
  Real fading;    ///< The part of its state, or of Lorentz's current, that a step takes away.
  Real coupling;  ///< From its state, or from Lorentz's polarisation, to that change.
};

/// Steps one pole of each material, and takes its change of polarisation from E. A Debye or Drude
/// pole has one value of state for each component, and a Lorentz pole has two.
template <class Media, int States>
struct PoleUpdate {
  using Real = typename Media::Real;
  /// `so_far` is E with the changes of the poles before this one.
  enum Input { field = 0, so_far = 3, state = 6, first_medium = state + 3 * States };
  static constexpr auto reads() {
    return joined(Array<Reach, first_medium>{}, Media::dielectric_reads());
  }
  static constexpr int outputs = 3 + 3 * States;

  Media media;
  const SteppedPole<Real>* poles;  ///< By label.
  Real drag_factor;                ///< 1 for the first pole, which applies all drag, or else 0.
  /// Along each axis, the part of its current that a pole keeps at each step; see
  /// backward_waves.hpp.
  Array<const Real*, 3> retention;
  int last_plane;

  /// Where the three edges' numbers lie in a medium.
  enum Number { gain = 0, drag = 3, half_drag = 6, fading = 9, coupling = 12 };
  using Medium = Array<Real, 15>;

  /// An edge has the mean of its cells' strengths, at the rates of the strongest.
  template <class Cell>
  SPILLWAY_PORTABLE Medium medium(const Cell& cell) const {
    const auto pole_at = [&](Array<int, 3> at) SPILLWAY_INLINE {
      return Media::entry(poles, cell, first_medium, at);
    };
    Medium edges{};
    SPILLWAY_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      SteppedPole<Real> pole = pole_at(around_edge(axis, 0));
      SPILLWAY_UNROLL
      for (int corner = 1; corner < 4; ++corner) {
        const SteppedPole<Real> other = pole_at(around_edge(axis, corner));
        const bool stronger = other.half_drag > pole.half_drag;
        pole = {stronger ? other.half_drag : pole.half_drag, stronger ? other.fading : pole.fading,
                stronger ? other.coupling : pole.coupling};
      }
      const auto edge = Edge<Real>::along(axis, media, cell, first_medium);
      edges[gain + axis] = edge.gain;
      edges[drag + axis] = drag_factor * edge.drag;
      edges[half_drag + axis] =
          edge_mean(axis, [&](Array<int, 3> at) SPILLWAY_INLINE { return pole_at(at).half_drag; });
      edges[fading + axis] = pole.fading;
      edges[coupling + axis] = pole.coupling;
    }
    return edges;
  }

  template <class Cell>
  SPILLWAY_PORTABLE Array<Real, outputs> operator()(const Cell& cell, const Medium& edges) const {
    const int z = cell.z < 0 ? 0 : (cell.z < last_plane ? cell.z : last_plane);
    const Real retained = retention[0][cell.x] * (retention[1][cell.y] * retention[2][z]);
    Array<Real, outputs> results{};
    SPILLWAY_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const SteppedPole<Real> pole{edges[half_drag + axis], edges[fading + axis],
                                   edges[coupling + axis]};
      const Real push = pole.half_drag * cell(field + axis);
      const Real kept = (cell(state + axis) + push) * (States == 1 ? retained : 1);
      Real remembered = pole.coupling * kept;
      if constexpr (States == 1) {
        results[3 + axis] = without_tiny(kept + multiply_add(-pole.fading, kept, push));
      } else {
        const Real current = (cell(state + 3 + axis) + 2 * push) * retained;
        const Real slowing = multiply_add(-pole.fading, current, remembered);
        remembered = current + slowing;
        results[3 + axis] = without_tiny(kept + (remembered + push));
        results[6 + axis] = without_tiny(current + 2 * (slowing + push));
      }
      const Real change = multiply_add(edges[drag + axis], cell(field + axis), remembered);
      results[axis] = without_tiny(multiply_add(-edges[gain + axis], change, cell(so_far + axis)));
    }
    return results;
  }
};

}  // namespace spillway::maxwell
