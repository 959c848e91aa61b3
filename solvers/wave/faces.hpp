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

/// Corrects a step near a face where the pressure is held at 0: it turns the even mirror that
/// Update saw into an odd one and, if there is a layer, absorbs. `AcrossRows` says that the face
/// is one of x, so that the nodes of a row differ in their distance from it. `Dense` says that the
/// density varies.
template <class Real, int Radius, bool AcrossRows, bool Absorbing, bool Dense>
struct FaceCorrection {
  static constexpr int widest_strip = AcrossRows ? 16 : whole_row;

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

  template <int Width>
  class Strip {
   public:
    SPILLWAY_PORTABLE Strip(const FaceCorrection& face, int column, int row, int z) : face_(face) {
      const auto first = static_cast<int>(face.nodes.begin);
      const int x = AcrossRows ? first + column : column;
      const int y = face.box.first_row + row;
      node_ = AcrossRows ? x : (face.axis == 1 ? y : z);
      medium_ = face.medium.plane(z) + y * face.pitch + x;
      result_ = face.result.plane(z) + y * face.pitch + x;
      if constexpr (Absorbing) {
        memory_ = face.memory.plane(z) + Index{row} * face.box.columns + column;
      }
      SPILLWAY_UNROLL
      for (int i = 0; i < reached; ++i) {
        const int wanted = std::min(node_ + i - Radius, face.last + Radius);
        const int node = face.last - std::abs(face.last - std::abs(wanted));
        signs_[i] = (face.end == 0 ? wanted < 0 : wanted > face.end) ? -1 : 1;
        const auto source_in = [&](const PlaneRing<const Real>& field) SPILLWAY_INLINE {
          if constexpr (AcrossRows) {
            return field.plane(z)[y * face.pitch + node];
          } else {
            return field.plane(face.axis == 1 ? z : node) +
                   (face.axis == 1 ? node : y) * face.pitch + x;
          }
        };
        sources_[i] = source_in(face.pressure);
        if constexpr (Dense) {
          densities_[i] = source_in(face.density);
        }
      }
    }

    SPILLWAY_PORTABLE void operator()(int lane) const {
      const int shift = AcrossRows ? lane : 0;
      // All loads come before any store, so that a GPU has them in flight together.
      const Real own_medium = medium_[lane];
      const Real uncorrected = result_[lane];
      Line even;
      Line odd;
      Line densities{};
      SPILLWAY_UNROLL
      for (int i = 0; i <= 2 * Radius; ++i) {
        even[i] = value_in(sources_, i, lane);
        odd[i] = signs_[i + shift] * even[i];
        if constexpr (Dense) {
          densities[i] = value_in(densities_, i, lane);
        }
      }
      const Real curvature = face_.second_difference(odd, densities);
      Real change = Dense && Absorbing ? face_.turning_in_layer(odd, even)
                                       : curvature - face_.second_difference(even, densities);
      if constexpr (Absorbing) {
        change -= face_.absorbed(face_.first_difference(odd, densities), curvature, node_ + shift,
                                 memory_ + lane);
      }
      const auto kept = static_cast<Real>(std::min(std::abs(node_ + shift - face_.end), 1));
      result_[lane] = without_tiny(kept * std::fma(own_medium, change, uncorrected));
    }

   private:
    static constexpr int reached = 2 * Radius + 1 + (AcrossRows ? Width - 1 : 0);

    /// Along the axis: the values themselves, or the rows that hold them.
    using Sources = std::array<std::conditional_t<AcrossRows, Real, const Real*>, reached>;

    SPILLWAY_PORTABLE static Real value_in(const Sources& sources, int i, int lane) {
      if constexpr (AcrossRows) {
        return sources[i + lane];
      } else {
        return sources[i][lane];
      }
    }

    const FaceCorrection& face_;
    int node_;  ///< Of the first lane, along the axis.
    Sources sources_;
    std::conditional_t<Dense, Sources, bool> densities_{};
    std::array<Real, reached> signs_;
    const Real* medium_;
    Real* result_;
    Real* memory_ = nullptr;
  };

  template <int Width>
  SPILLWAY_PORTABLE Strip<Width> strip(int column, int row, int z) const {
    return {*this, column, row, z};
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
  SPILLWAY_PORTABLE Real absorbed(Real slope, Real curvature, int node, Real* own_memory) const {
    const Index depth = nodes.end - nodes.begin;
    const Real* own = profile + (node - nodes.begin);
    const LayerProfile<Real> layer{own[0], own[depth], own[2 * depth], own[3 * depth],
                                   own[4 * depth]};
    const Index next = box.plane_cells();
    Triple<Real> kept{own_memory[0], own_memory[next], own_memory[2 * next]};
    const Real u1 = layer.filter(slope, kept[0]);
    const Real u2 = layer.filter(
        std::fma(layer.damping, curvature, std::fma(layer.slope, slope, -layer.coupling * u1)),
        kept[1]);
    const Real u3 = layer.filter(layer.damping * (curvature - u2), kept[2]);
    SPILLWAY_UNROLL
    for (int filter = 0; filter < filters_per_node; ++filter) {
      own_memory[filter * next] = kept[filter];
    }
    return u2 + u3;
  }
};

}  // namespace spillway::wave
