#pragma once

#include <cmath>
#include <optional>

#include "core/range.hpp"

namespace spillway {

/// Longer steps than this have a slope that adds under 0.5% to their area.
inline constexpr Index step_reach = 10;

/// The level steps of voxels, and the risers between them, around one face. `labels.at(cell)` is
/// below 0 beyond the grid.
template <class Labels, class IsInside>
struct Staircase {
  const Labels& labels;
  IsInside is_inside;
  Triple<Index> cell;
  int axis;
  Index outwards;

  /// The face's own area over the true one.
  double stretch(const Triple<double>& spacing) const {
    double square = 1;
    for (const int across : {(axis + 1) % 3, (axis + 2) % 3}) {
      const double slope = slope_along(across) * spacing[axis] / spacing[across];
      square += slope * slope;
    }
    return std::sqrt(square);
  }

  /// How a step ends.
  struct End {
    Index cells;                ///< Beyond the face's own.
    std::optional<Index> rise;  ///< None at the grid's face.
  };

  End end_along(int across, Index direction) const {
    const auto label = [&](Index along, Index up) {
      Triple<Index> other = cell;
      other[across] += direction * along;
      other[axis] += outwards * up;
      return labels.at(other);
    };
    // Whether the face between two cells at one height looks from `in` to `out`.
    const auto is_riser = [&](Index in, Index out, Index up) {
      return label(in, up) >= 0 && is_inside(label(in, up)) && !is_inside(label(out, up));
    };
    for (Index along = 1; along <= step_reach; ++along) {
      if (label(along, 0) < 0) {
        return {along - 1, std::nullopt};
      }
      Index rise = 0;
      while (rise < step_reach && is_riser(along, along - 1, rise + 1)) {
        ++rise;
      }
      while (rise <= 0 && rise > -step_reach && is_riser(along - 1, along, rise)) {
        --rise;
      }
      if (rise != 0) {
        return {along - 1, rise};
      }
    }
    return {step_reach, 0};
  }

  /// In cells. On a plane, either the steps or the risers are one cell long, and all go one way.
  double slope_along(int across) const {
    const End ahead = end_along(across, 1);
    const End behind = end_along(across, -1);
    const Index rise = ahead.rise.value_or(-behind.rise.value_or(0));
    const Index fall = -behind.rise.value_or(-rise);
    const Index run = 1 + ahead.cells + behind.cells;
    const Index lower = std::min(std::abs(rise), std::abs(fall));
    const Index higher = std::max(std::abs(rise), std::abs(fall));
    if (rise * fall <= 0 || (run > 1 && lower > 1)) {
      return 0;
    }
    // A riser that is much the taller goes on round a corner. These limits leave spheres unbiased.
    const Index other = run > 1 && higher > 3 ? 1 : std::min(higher, 2 * lower + 1);
    return static_cast<double>(lower + other) / static_cast<double>(2 * run);
  }
};

}  // namespace spillway
