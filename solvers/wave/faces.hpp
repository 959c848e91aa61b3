#pragma once

#include "kernels/box.hpp"
#include "kernels/layers.hpp"
#include "solvers/wave/dense_update.hpp"
#include "solvers/wave/update.hpp"

namespace spillway::wave {

/// A perfectly matched layer at one node across it, in units of steps and cells.
///
/// It divides each derivative across the layer by s = 1 + d / (alpha + i omega). With the filter
/// F = 1 / (d + alpha + i omega), 1 / s = 1 - d F, and p'' becomes p'' - u2 - u3, where
///   u1 = F p',   u2 = F (d p'' + d' p' - d (d + alpha)' u1),   u3 = F d (p'' - u2).
/// No u is differentiated, so each filter's memory is read at its own node alone.
template <class Real>
struct LayerProfile {
  Real damping;   ///< d
  Real slope;     ///< d'
  Real coupling;  ///< d (d + alpha)'
  Real gain;      ///< With `decay`, F by the trapezoid rule.
  Real decay;

  SPILLWAY_PORTABLE Real filter(Real input, Real& memory) const {
    return filtered(gain, decay, input, memory);
  }

  /// From a table, [member][node], of so many nodes.
  SPILLWAY_PORTABLE static LayerProfile at(const Real* table, int nodes, int node) {
    const Real* own = table + node;
    return {own[0], own[nodes], own[2 * nodes], own[3 * nodes], own[4 * nodes]};
  }

  /// u2 + u3, from p' and p''.
  SPILLWAY_PORTABLE Real absorbed(Real first, Real second, Triple<Real>& kept) const {
    const Real u1 = filter(first, kept[0]);
    const Real u2 =
        filter(std::fma(damping, second, std::fma(slope, first, -coupling * u1)), kept[1]);
    const Real u3 = filter(damping * (second - u2), kept[2]);
    return u2 + u3;
  }

  /// Its transpose, for steps that go backwards: what p' and p'' each owe to a `weight` on u2 + u3.
  SPILLWAY_PORTABLE std::array<Real, 2> transposed(Real weight, Triple<Real>& kept) const {
    const Real by_u3 = damping * filter(weight, kept[2]);
    const Real by_u2 = filter(weight - by_u3, kept[1]);
    const Real by_u1 = filter(-coupling * by_u2, kept[0]);
    return {std::fma(slope, by_u2, by_u1), std::fma(damping, by_u2, by_u3)};
  }
};

inline constexpr int filters_per_node = 3;

template <class Real, int Radius, bool AcrossRows, bool Absorbing, bool Dense>
struct FaceCorrection;

/// Corrects a step near a face where the pressure is held at 0: it turns the even mirror that
/// Update saw into an odd one and, if there is a layer, absorbs. `Dense` says that the density
/// varies.
template <class Real, int Radius, bool Dense>
struct SoftFace {
  static constexpr int filters = filters_per_node;
  static constexpr int input = 1;  ///< The medium, among Update's.

  Box box;
  int axis;
  Range nodes;  ///< Of the box, along the axis.
  int end;      ///< The node on the face.
  int last;     ///< The stored grid's last node along the axis; at least Radius.
  Index pitch;
  std::array<Real, Radius> first_weights;
  std::array<Real, Radius> second_weights;
  PlaneRing<const Real> pressure;
  PlaneRing<const Real> medium;
  PlaneRing<const Real> density;
  PlaneRing<Real> result;
  const Real* profile;     ///< [member of LayerProfile][node of the box]
  PlaneRing<Real> memory;  ///< [filter][row][column] of the box.

  /// A node and its neighbours along the axis.
  using Line = std::array<Real, 2 * Radius + 1>;

  /// Beyond the face, the pressure is the opposite of its even image.
  SPILLWAY_PORTABLE Real sign_at(int node) const {
    return (end == 0 ? node < 0 : node > end) ? -1 : 1;
  }

  /// `kept` is the node's memory.
  template <bool Absorbing>
  SPILLWAY_PORTABLE Real corrected_by(const Line& even, const Line& odd, const Line& densities,
                                      int node, Real own_medium, Real uncorrected,
                                      Triple<Real>& kept) const {
    const Real curvature = second_difference(odd, densities);
    Real change = Dense && Absorbing ? turning_in_layer(odd, even)
                                     : curvature - second_difference(even, densities);
    if constexpr (Absorbing) {
      change -= LayerProfile<Real>::at(profile, static_cast<int>(nodes.end - nodes.begin),
                                       node - static_cast<int>(nodes.begin))
                    .absorbed(first_difference(odd, densities), curvature, kept);
    }
    const auto is_free = static_cast<Real>(std::min(std::abs(node - end), 1));
    return without_tiny(is_free * std::fma(own_medium, change, uncorrected));
  }

  /// The same as a CorrectedSweep asks for it. A free face has a profile of zeros, which absorbs
  /// nothing.
  SPILLWAY_PORTABLE Real corrected(const Line& even, int node, Real own_medium, Real uncorrected,
                                   Triple<Real>& kept) const {
    Line odd = even;
    SPILLWAY_UNROLL
    for (int away = 1; away <= Radius; ++away) {
      odd[Radius - away] = sign_at(node - away) * even[Radius - away];
      odd[Radius + away] = sign_at(node + away) * even[Radius + away];
    }
    return corrected_by<true>(even, odd, {}, node, own_medium, uncorrected, kept);
  }

  template <class Use>
  void as_box_loop(const Use& use) const {
    if (memory.base != nullptr) {
      axis == 0 ? use(FaceCorrection<Real, Radius, true, true, Dense>{*this})
                : use(FaceCorrection<Real, Radius, false, true, Dense>{*this});
    } else {
      axis == 0 ? use(FaceCorrection<Real, Radius, true, false, Dense>{*this})
                : use(FaceCorrection<Real, Radius, false, false, Dense>{*this});
    }
  }

  SPILLWAY_PORTABLE static Real dense_difference(const std::array<Real, Radius>& weights,
                                                 const Line& line, const Line& densities) {
    const auto along = [](const Line& values) SPILLWAY_INLINE {
      return [&values](int away) SPILLWAY_INLINE { return values[Radius + away]; };
    };
    return densities[Radius] *
           add_dense_difference<Radius>(Real{0}, weights, along(line), along(densities));
  }

  SPILLWAY_PORTABLE Real first_difference(const Line& line, const Line& densities) const {
    if constexpr (Dense) {
      // A plain one would let a light layer feed on the pressure of a heavy node beside it.
      Line turned = line;
      SPILLWAY_UNROLL
      for (int i = 0; i < Radius; ++i) {
        turned[i] = 2 * line[Radius] - line[i];
      }
      return dense_difference(first_weights, turned, densities);
    }
    Real sum = 0;
    SPILLWAY_UNROLL
    for (int i = 0; i < Radius; ++i) {
      sum = std::fma(first_weights[i], line[Radius + 1 + i] - line[Radius - 1 - i], sum);
    }
    return sum;
  }

  SPILLWAY_PORTABLE Real second_difference(const Line& line, const Line& densities) const {
    if constexpr (Dense) {
      return dense_difference(second_weights, line, densities);
    }
    Real sum = 0;
    SPILLWAY_UNROLL
    for (int i = 0; i < Radius; ++i) {
      sum = add_pair(sum, second_weights[i], line[Radius - 1 - i], line[Radius],
                     line[Radius + 1 + i]);
    }
    return sum;
  }

  /// What the odd mirror adds to a Dense second difference at a layer's end, where the density is
  /// uniform across the layer.
  SPILLWAY_PORTABLE Real turning_in_layer(const Line& odd, const Line& even) const {
    Real sum = 0;
    SPILLWAY_UNROLL
    for (int away = 1; away <= Radius; ++away) {
      const Real turned =
          (odd[Radius - away] - even[Radius - away]) + (odd[Radius + away] - even[Radius + away]);
      sum = std::fma(second_weights[away - 1] * static_cast<Real>(1.0 / away), turned, sum);
    }
    return sum;
  }
};

}  // namespace spillway::wave
