#pragma once

#include "kernels/values.hpp"

// Differences along one axis, in units of its spacing. Each takes the values on a line with the own
// cell in the middle. NVRTC compiles this, so it uses no standard header.
namespace spillway::pde {

/// The weights of u(j) - u(-j) in the central first difference, from j = 1.
template <class Real, int Radius>
constexpr Array<Real, Radius> central_weights(int power_of_j = 0, double factor = 1) {
  Array<Real, Radius> weights{};
  double ratio = -1;
  for (int j = 1; j <= Radius; ++j) {
    ratio *= -static_cast<double>(Radius - j + 1) / (Radius + j);
    const double times = power_of_j > 0 ? j : (power_of_j < 0 ? 1.0 / j : 1);
    weights[j - 1] = static_cast<Real>(factor * times * ratio / j);
  }
  return weights;
}

/// The sum of weight j times (u(j) - u(0)) + (u(-j) - u(0)), which is 0 for a constant.
template <class Real, int Size>
SPILLWAY_PORTABLE Real bend(const Array<Real, Size>& u, const Array<Real, Size / 2>& weights) {
  constexpr int middle = Size / 2;
  Real sum = 0;
  SPILLWAY_UNROLL
  for (int j = middle; j >= 1; --j) {
    const Real pair = (u[middle + j] - u[middle]) + (u[middle - j] - u[middle]);
    sum = j == middle ? weights[j - 1] * pair : multiply_add(weights[j - 1], pair, sum);
  }
  return sum;
}

template <class Real, int Size>
SPILLWAY_PORTABLE Real first(const Array<Real, Size>& u) {
  constexpr int middle = Size / 2;
  constexpr auto weights = central_weights<Real, middle>();
  Real sum = 0;
  SPILLWAY_UNROLL
  for (int j = middle; j >= 1; --j) {
    const Real pair = u[middle + j] - u[middle - j];
    sum = j == middle ? weights[j - 1] * pair : multiply_add(weights[j - 1], pair, sum);
  }
  return sum;
}

template <class Real, int Size>
SPILLWAY_PORTABLE Real second(const Array<Real, Size>& u) {
  constexpr auto weights = central_weights<Real, Size / 2>(-1, 2);
  return bend(u, weights);
}

/// Stands for a line of ones.
struct Ones {};

template <class Real>
SPILLWAY_PORTABLE Real harmonic_mean(Real a, Real b) {
  return (a > 0 ? b > 0 : (a < 0 ? b < 0 : false)) ? 2 * a * (b / (a + b)) : Real{0};
}

/// What conducts between the middle and the cell `away`. The mean of the two ends keeps the order,
/// but would leap over a thin barrier, so it gives way to that of the cells in series.
template <class Real, int Size>
SPILLWAY_PORTABLE Real conductance(const Array<Real, Size>& k, int away) {
  constexpr int middle = Size / 2;
  const Real ends = harmonic_mean(k[middle], k[middle + away]);
  const int cells = away < 0 ? -away : away;
  if (cells == 1) {
    return ends;
  }
  Real between = 0;
  SPILLWAY_UNROLL
  for (int i = 1; i < middle; ++i) {
    if (i < cells) {
      between += magnitude_of(1 / k[middle + (away < 0 ? -i : i)]);
    }
  }
  // This is the series' resistance over that of the ends. The pairs with negative weights would
  // outweigh the others if the ends were taken beyond about 1.9.
  const Real ratio = (1 + magnitude_of(ends) * between) / static_cast<Real>(cells);
  const bool are_alike = ratio < Real{1.5} ? 3 * ratio > 2 : false;
  return are_alike ? ends : (ratio > 0 ? ends / ratio : Real{0});
}

template <class Real, int Size>
SPILLWAY_PORTABLE Real times_mean(Real value, const Array<Real, Size>& k, int away, bool harmonic) {
  return value * (harmonic ? conductance(k, away) : (k[Size / 2] + k[Size / 2 + away]) / 2);
}

template <class Real>
SPILLWAY_PORTABLE Real times_mean(Real value, Ones /*k*/, int /*away*/, bool /*harmonic*/) {
  return value;
}

/// (k u')', as flows between pairs of cells, so that what one loses the other gains. The `medium`'s
/// part of k takes a harmonic mean, which is right at a contact. The part that changes takes a
/// plain one, so that a front can move into cells where it is 0.
template <class Real, int Size, class Medium, class Changing>
SPILLWAY_PORTABLE Real flux(const Array<Real, Size>& u, const Medium& medium,
                            const Changing& changing) {
  constexpr int middle = Size / 2;
  constexpr auto weights = central_weights<Real, middle>(-1, 2);
  Real sum = 0;
  SPILLWAY_UNROLL
  for (int j = middle; j >= 1; --j) {
    const Real above = times_mean(u[middle + j] - u[middle], changing, j, false);
    const Real below = times_mean(u[middle - j] - u[middle], changing, -j, false);
    const Real pair = times_mean(above, medium, j, true) + times_mean(below, medium, -j, true);
    sum = j == middle ? weights[j - 1] * pair : multiply_add(weights[j - 1], pair, sum);
  }
  return sum;
}

/// a u', from all the line but its last cell downwind.
template <class Real, int Size>
SPILLWAY_PORTABLE Real upwind(const Array<Real, Size>& u, Real a) {
  constexpr int middle = Size / 2;
  constexpr auto weights = central_weights<Real, middle>(1, 1.0 / middle);
  return a * first(u) - magnitude_of(a) * bend(u, weights);
}

/// Koren's limiter (1993), on the differences upwind and downwind of a cell.
template <class Real>
SPILLWAY_PORTABLE Real limited_slope(Real behind, Real ahead) {
  const Real a = magnitude_of(behind);
  const Real b = magnitude_of(ahead);
  const Real bound = 2 * (a < b ? a : b);
  const Real smooth = (a + 2 * b) * static_cast<Real>(1.0 / 3);
  const Real size = (behind < 0) == (ahead < 0) ? (smooth < bound ? smooth : bound) : Real{0};
  return ahead < 0 ? -size : size;
}

/// a u' for Euler's method, which makes no new extremes up to a Courant number of 1.
template <class Real>
SPILLWAY_PORTABLE Real limited(const Array<Real, 5>& u, Real a, Real courant) {
  const Real far = a < 0 ? u[3] - u[4] : u[1] - u[0];
  const Real behind = u[2] - (a < 0 ? u[3] : u[1]);
  const Real ahead = (a < 0 ? u[1] : u[3]) - u[2];
  const Real share = courant < 1 ? (1 - courant) / 2 : Real{0};
  return magnitude_of(a) *
         multiply_add(share, limited_slope(behind, ahead) - limited_slope(far, behind), behind);
}

}  // namespace spillway::pde
