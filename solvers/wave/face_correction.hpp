#pragma once

#include "kernels/corrected_sweep.hpp"
#include "solvers/propagation/inject.hpp"
#include "solvers/wave/faces.hpp"

namespace spillway::wave {

/// A SoftFace as a BoxLoop. `AcrossRows` says that the face is one of x, so that the nodes of a row
/// differ in their distance from it.
template <class Real, int Radius, bool AcrossRows, bool Absorbing, bool Dense>
struct FaceCorrection : SoftFace<Real, Radius, Dense> {
  using Line = typename SoftFace<Real, Radius, Dense>::Line;
  static constexpr int widest_strip = AcrossRows ? 16 : whole_row;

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
        signs_[i] = face.sign_at(wanted);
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
      const Index next = face_.box.plane_cells();
      Triple<Real> kept{};
      if constexpr (Absorbing) {
        kept = {memory_[lane], memory_[next + lane], memory_[2 * next + lane]};
      }
      result_[lane] = face_.template corrected_by<Absorbing>(even, odd, densities, node_ + shift,
                                                             own_medium, uncorrected, kept);
      if constexpr (Absorbing) {
        SPILLWAY_UNROLL
        for (int filter = 0; filter < filters_per_node; ++filter) {
          memory_[filter * next + lane] = kept[filter];
        }
      }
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
};

/// A step in a uniform density.
template <class Real, int Radius>
using PlainStep =
    CorrectedSweep<Update<Real, Radius>, SoftFace<Real, Radius, false>, propagation::Inject<Real>>;

}  // namespace spillway::wave
