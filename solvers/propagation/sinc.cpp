#include "solvers/propagation/sinc.hpp"

#include <cmath>

namespace spillway::propagation {
namespace {

/// The Bessel function I0(2 sqrt(q)), by its series: several times faster than std::cyl_bessel_i.
double bessel_series(double q) {
  double term = 1;
  double sum = 1;
  for (int k = 1; k < 18; ++k) {
    term *= q / (k * k);
    sum += term;
  }
  return sum;
}

}  // namespace

std::vector<CellWeight> sinc_weights(double index) {
  constexpr double kaiser_beta = 8;
  if (std::abs(index - std::round(index)) < 1e-9) {
    return {{std::llround(index), 1}};
  }
  const auto below = static_cast<Index>(std::floor(index));
  std::vector<CellWeight> weights;
  double sum = 0;
  for (Index sample = below - sinc_radius + 1; sample <= below + sinc_radius; ++sample) {
    // The sine has the same size at every sample, and dividing by the sum removes it.
    const double away = static_cast<double>(sample) - index;
    const double inside = 1 - away * away / (sinc_radius * sinc_radius);
    const double window = bessel_series(kaiser_beta * kaiser_beta / 4 * inside);
    weights.push_back({sample, (sample % 2 == 0 ? window : -window) / away});
    sum += weights.back().weight;
  }
  for (CellWeight& part : weights) {
    part.weight /= sum;
  }
  return weights;
}

}  // namespace spillway::propagation
