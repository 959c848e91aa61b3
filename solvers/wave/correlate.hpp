#pragma once

#include "kernels/box.hpp"
#include "kernels/stencil.hpp"

namespace spillway::wave {

/// Adds two steps to the sums. A step's second difference in time is the medium times all that the
/// medium multiplies: the Laplacian, the layers' terms and the sources.
template <class Real, bool Images>
struct Correlate {
  static constexpr int widest_strip = whole_row;
  static constexpr int sum_count = Images ? 3 : 1;

  Box box;
  Index pitch;
  std::array<PlaneRing<const Real>, 4> tape;
  std::array<PlaneRing<const Real>, 2> adjoints;  ///< Those of the earlier step and of the later.
  std::array<PlaneRing<Real>, sum_count> sums;

  struct Strip {
    std::array<const Real*, 4> tape;
    std::array<const Real*, 2> adjoints;
    std::array<Real*, sum_count> sums;

    SPILLWAY_PORTABLE std::array<Real, sum_count> load(int lane) const {
      std::array<Real, sum_count> own{};
      SPILLWAY_UNROLL
      for (int sum = 0; sum < sum_count; ++sum) {
        own[sum] = sums[sum][lane];
      }
      SPILLWAY_UNROLL
      for (int step = 1; step >= 0; --step) {
        const Real pressure = tape[step + 1][lane];
        const Real adjoint = adjoints[step][lane];
        own[0] = std::fma(
            adjoint, (tape[step + 2][lane] - pressure) - (pressure - tape[step][lane]), own[0]);
        if constexpr (Images) {
          own[1] = std::fma(adjoint, pressure, own[1]);
          own[2] = std::fma(pressure, pressure, own[2]);
        }
      }
      return own;
    }

    SPILLWAY_PORTABLE void store(int lane, const std::array<Real, sum_count>& own) const {
      SPILLWAY_UNROLL
      for (int sum = 0; sum < sum_count; ++sum) {
        sums[sum][lane] = without_tiny(own[sum]);
      }
    }

    SPILLWAY_PORTABLE void operator()(int lane) const { store(lane, load(lane)); }
  };

  template <int Width>
  SPILLWAY_PORTABLE Strip strip(int x, int y, int z) const {
    const auto in = [&](const auto& ring) SPILLWAY_INLINE { return ring.plane(z) + y * pitch + x; };
    Strip made{{in(tape[0]), in(tape[1]), in(tape[2]), in(tape[3])},
               {in(adjoints[0]), in(adjoints[1])},
               {}};
    SPILLWAY_UNROLL
    for (int sum = 0; sum < sum_count; ++sum) {
      made.sums[sum] = in(sums[sum]);
    }
    return made;
  }
};

/// Turns that first sum into the derivative by the root of the medium, but for a factor of 2.
template <class Real>
struct WeighGradient {
  static constexpr int widest_strip = 32;

  Box box;
  Edges edges;  ///< A node on a watched face has half a cell.
  PlaneRing<const Real> medium;
  PlaneRing<Real> sum;

  template <int Width>
  SPILLWAY_PORTABLE auto strip(int x, int y, int z) const {
    return [this, x, y, z](int lane) SPILLWAY_INLINE {
      const auto part = [this](int axis, int i) SPILLWAY_INLINE {
        return edges.faces_at(axis, i) != 0 ? Real{0.5} : Real{1};
      };
      const Index place = y * edges.pitch() + x + lane;
      const Real own = medium.plane(z)[place];
      Real& value = sum.plane(z)[place];
      value = part(0, x + lane) * part(1, y) * part(2, z) * value / (own * std::sqrt(own));
    };
  }
};

}  // namespace spillway::wave
