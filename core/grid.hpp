#pragma once

#include <limits>
#include <optional>
#include <string_view>

#include "core/range.hpp"

namespace spillway {

/// Limits that keep coordinates within 32 bits and byte counts within 64.
inline constexpr Index max_axis_cells = 1'000'000'000;
inline constexpr Index max_grid_cells = Index{1} << 50;

inline constexpr Index max_plane_cells = Index{1} << 31;

constexpr bool within_size_limits(const Triple<Index>& shape) {
  return shape[0] <= max_axis_cells && shape[1] <= max_axis_cells && shape[2] <= max_axis_cells &&
         static_cast<double>(shape[0] * shape[1]) * static_cast<double>(shape[2]) <=
             static_cast<double>(max_grid_cells);
}

enum class Precision { float32, float64 };

constexpr std::string_view name_of(Precision precision) {
  return precision == Precision::float32 ? "float32" : "float64";
}

constexpr Index value_bytes(Precision precision) {
  return precision == Precision::float32 ? 4 : 8;
}

/// Calls `action` with a zero of the floating-point type that `precision` names.
template <class Action>
decltype(auto) with_real(Precision precision, Action&& action) {
  if (precision == Precision::float32) {
    return action(0.0F);
  }
  return action(0.0);
}

/// Where value i lies: in the middle of its cell, at origin + (i + 1/2) h, or at origin + i h.
enum class Centring { cell, node };

/// A box of cells, on the user's axes.
struct Grid {
  Triple<Index> shape{1, 1, 1};
  Triple<double> spacing{1, 1, 1};
  Triple<double> origin{};
  Precision precision = Precision::float32;
  Centring centring = Centring::cell;
  std::optional<bool> swapped;  ///< A resumed run keeps its checkpoint's Layout.

  double centre_offset() const { return centring == Centring::cell ? 0.5 : 0; }
  Index cells() const { return cell_count(shape); }
  double cell_volume() const { return spacing[0] * spacing[1] * spacing[2]; }
  double length(int axis) const { return static_cast<double>(shape[axis]) * spacing[axis]; }
  double centre(int axis, Index cell) const {
    return origin[axis] + (static_cast<double>(cell) + centre_offset()) * spacing[axis];
  }
  /// The high face; the low one is at the origin.
  double far_face(int axis) const {
    return centre(axis, shape[axis] - 1) + centre_offset() * spacing[axis];
  }
  /// The inverse of `centre`.
  double index_at(int axis, double position) const {
    return (position - origin[axis]) / spacing[axis] - centre_offset();
  }
  /// An axis of one cell is left out of the equation.
  bool spans(int axis) const { return shape[axis] > 1; }
  /// Among the axes that it spans.
  double finest_spacing() const {
    double finest = std::numeric_limits<double>::infinity();
    for (int axis = 0; axis < 3; ++axis) {
      finest = spans(axis) ? std::min(finest, spacing[axis]) : finest;
    }
    return finest;
  }
  /// Among the same axes.
  double longest_side() const {
    double longest = 0;
    for (int axis = 0; axis < 3; ++axis) {
      longest = spans(axis) ? std::max(longest, length(axis)) : longest;
    }
    return longest;
  }
  int dimensions() const { return (spans(0) ? 1 : 0) + (spans(1) ? 1 : 0) + (spans(2) ? 1 : 0); }
  /// The spacings from face to face, and that distance.
  double intervals(int axis) const {
    return static_cast<double>(shape[axis] - (centring == Centring::node ? 1 : 0));
  }
  double extent(int axis) const { return intervals(axis) * spacing[axis]; }
};

/// The box that a scan's voxels fill, in some run's coordinates.
struct ScanBox {
  Triple<double> corner;
  Triple<double> size;

  /// Of a grid whose values are those voxels.
  static ScanBox of(const Grid& voxels) {
    ScanBox box{};
    for (int axis = 0; axis < 3; ++axis) {
      box.corner[axis] = voxels.centre(axis, 0) - voxels.spacing[axis] / 2;
      box.size[axis] = voxels.length(axis);
    }
    return box;
  }
};

}  // namespace spillway
