#pragma once

#include <cmath>

#include "io/formula/bounds.hpp"

namespace spillway::formula {

inline constexpr int most_gauss_points = 4;

/// Gauss-Legendre points on [-1/2, 1/2], with weights that add up to 1.
struct GaussRule {
  std::array<double, most_gauss_points> points;
  std::array<double, most_gauss_points> weights;
  double error_constant;  ///< n points miss the mean of cos(k x) by this times k^(2n).
};

constexpr GaussRule gauss_rule(int points) {
  constexpr std::array<GaussRule, most_gauss_points> rules{
      {{{0}, {1}, 1 / 24.0},
       {{-0.28867513459481287, 0.28867513459481287}, {0.5, 0.5}, 1 / 4320.0},
       {{-0.3872983346207417, 0, 0.3872983346207417}, {5 / 18.0, 8 / 18.0, 5 / 18.0}, 1 / 2.016e6},
       {{-0.4305681557970263, -0.16999052179242813, 0.16999052179242813, 0.4305681557970263},
        {0.17392742256872692, 0.3260725774312731, 0.3260725774312731, 0.17392742256872692},
        1 / 1.778e9}}};
  return rules[points - 1];
}

/// How far a rule's mean may be out over a `length` along one axis. For one point it is a bound.
/// For more, the formula is taken to be as hard as a wave of its swing and curvature.
inline double gauss_error(const Bounds& bounds, int axis, double length, int points) {
  constexpr double safety = 3;
  const double swing = bounds.values.width();
  const double bend = bounds.curvature[axis] * length * length;
  if (bounds.breaks[axis] || !std::isfinite(bend)) {
    return swing;
  }
  double error = bend * gauss_rule(points).error_constant * (points > 1 ? safety : 1);
  for (int more = 1; more < points && bend > 0; ++more) {
    error *= 2 * bend / swing;
  }
  return std::min(swing, error);
}

}  // namespace spillway::formula
