#pragma once

#include <algorithm>
#include <cmath>

#include "core/grid.hpp"

// Points and directions in space.
namespace spillway {

inline Triple<double> operator+(const Triple<double>& a, const Triple<double>& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

inline Triple<double> operator-(const Triple<double>& a, const Triple<double>& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline Triple<double> operator*(double factor, const Triple<double>& a) {
  return {factor * a[0], factor * a[1], factor * a[2]};
}

inline double dot(const Triple<double>& a, const Triple<double>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Triple<double> cross(const Triple<double>& a, const Triple<double>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double length_of(const Triple<double>& offset) {
  return std::hypot(offset[0], offset[1], offset[2]);
}

inline Triple<double> unit_along(const Triple<double>& a) {
  const double length = length_of(a);
  return {a[0] / length, a[1] / length, a[2] / length};
}

/// The first axis along which a grid has one cell, if any.
inline std::optional<int> flat_axis(const Grid& grid) {
  const auto* found = std::ranges::find(grid.shape, 1);
  return found != grid.shape.end() ? std::optional(static_cast<int>(found - grid.shape.begin()))
                                   : std::nullopt;
}

/// Unit vectors at right angles, the first along a `direction`. The last is as near as it can be to
/// the `flat` axis, or else to the one that the first is farthest from.
inline Triple<Triple<double>> frame_along(const Triple<double>& direction,
                                          std::optional<int> flat) {
  const Triple<double> along = unit_along(direction);
  const auto farthest =
      std::ranges::min_element(along, {},
                               [](double part) { return std::round(1e6 * std::abs(part)); }) -
      along.begin();
  Triple<double> axis{};
  axis[flat && std::abs(along[*flat]) < 0.9 ? *flat : farthest] = 1;
  const Triple<double> across = unit_along(cross(axis, along));
  return {along, across, cross(along, across)};
}

}  // namespace spillway
