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
      change -= absorbed(first_difference(odd, densities), curvature, node, kept);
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

  /// u2 + u3; see LayerProfile.
  SPILLWAY_PORTABLE Real absorbed(Real slope, Real curvature, int node, Triple<Real>& kept) const {
    const auto depth = static_cast<int>(nodes.end - nodes.begin);
    const Real* own = profile + (node - static_cast<int>(nodes.begin));
    const LayerProfile<Real> layer{own[0], own[depth], own[2 * depth], own[3 * depth],
                                   own[4 * depth]};
    const Real u1 = layer.filter(slope, kept[0]);
    const Real u2 = layer.filter(
        std::fma(layer.damping, curvature, std::fma(layer.slope, slope, -layer.coupling * u1)),
        kept[1]);
    const Real u3 = layer.filter(layer.damping * (curvature - u2), kept[2]);
    return u2 + u3;
  }
};

}  // namespace spillway::wave
