#pragma once

#include <array>
#include <cmath>

namespace spillway::propagation {

inline constexpr int max_radius = 4;

/// Central differences at unit spacing; entry i is for the nodes i + 1 away.
struct Differences {
  std::array<double, max_radius> first;   ///< Of the node ahead less the one behind.
  std::array<double, max_radius> second;  ///< Of their sum less twice the centre.
  double least_points_per_wavelength;     ///< For an error in speed of about 1%.
  /// Of the value i + 1/2 ahead less the one as far behind.
  std::array<double, max_radius> staggered;

  double staggered_wavenumber(double k) const {
    double sum = 0;
    for (int i = 0; i < max_radius; ++i) {
      sum += 2 * staggered[i] * std::sin((i + 0.5) * k);
    }
    return sum;
  }

  /// What the second difference makes of k^2, for a wave of `k` radians a node.
  double squared_wavenumber(double k) const {
    double sum = 0;
    for (int i = 0; i < max_radius; ++i) {
      sum += 4 * second[i] * std::pow(std::sin((i + 1) * k / 2), 2);
    }
    return sum;
  }

  /// The magnitude of the second difference of a sawtooth, which is the largest there is.
  constexpr double spectral_radius() const { return 4 * (second[0] + second[2]); }
};

constexpr Differences differences_of(int radius) {
  if (radius == 1) {
    return {{1.0 / 2}, {1}, 12, {1}};
  }
  if (radius == 2) {
    return {{2.0 / 3, -1.0 / 12}, {4.0 / 3, -1.0 / 12}, 5, {9.0 / 8, -1.0 / 24}};
  }
  return {{4.0 / 5, -1.0 / 5, 4.0 / 105, -1.0 / 280},
          {8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560},
          3.5,
          {1225.0 / 1024, -245.0 / 3072, 49.0 / 5120, -5.0 / 7168}};
}

template <class Real, int Radius>
std::array<Real, Radius> weighted(const std::array<double, max_radius>& differences,
                                  double weight) {
  std::array<Real, Radius> weights{};
  for (int i = 0; i < Radius; ++i) {
    weights[i] = static_cast<Real>(weight * differences[i]);
  }
  return weights;
}

}  // namespace spillway::propagation
