#pragma once

#include <limits>

#include "kernels/stencil.hpp"

namespace spillway {

/// What a cell adds to each of two running sums.
using Terms = std::array<double, 2>;

struct Totals {
  /// An outlier's place in its plane takes the place of its value, in this unit and beyond all
  /// values. So the extremes become those of the first and last outliers.
  static constexpr double place_unit = 0x1p500;
  static constexpr double middle_place = 0x1p40;

  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();
  Terms sums{};

  SPILLWAY_PORTABLE void merge(const Totals& other) {
    min = other.min < min ? other.min : min;
    max = other.max > max ? other.max : max;
    sums[0] += other.sums[0];
    sums[1] += other.sums[1];
  }

  bool has_outliers() const { return max >= place_unit; }
  Range outliers() const {
    return {static_cast<Index>(min / place_unit + middle_place),
            static_cast<Index>(max / place_unit - middle_place) + 1};
  }
};

/// Every back end sums in this order, and so gets the same bits. A plane is cut into bands of
/// rows. In a band, lane i takes cells x = i, i + lanes, ... of each row in turn. Then lane i
/// takes in lane i + lanes / 2, then lane i + lanes / 4, and so on down to lane 0.
inline constexpr int tally_lanes = 256;
inline constexpr int tally_band_rows = 64;

constexpr int tally_bands(const Layout& layout) {
  return static_cast<int>(ceil_div(layout.ny, tally_band_rows));
}

/// The squares of larger values could not be summed.
inline constexpr double largest_moment = 1e140;

/// A Measure of a cell's value and its square.
template <class RealType>
struct Moments {
  using Real = RealType;

  double limit;  ///< A cell with a greater magnitude, or with no number, is an outlier.

  SPILLWAY_PORTABLE Terms operator()(double value, Label /*label*/) const {
    return {value, value * value};
  }
};

template <class Measure>
concept SeesNeighbours = (Measure::radius > 0);

template <class Measure>
concept MarksOutliers = requires(const Measure& measure) {
  measure.limit;
};

template <class Measure>
concept SkipsLabels = requires(const Measure& measure) {
  measure.counts(Label{});
};

/// Finds the Totals of each band of some planes. `Measure` maps a value and a label to Terms or, if
/// it has a radius, a Point. If it has `counts(label)`, cells for which that is false are left out.
template <class Measure>
struct Tally {
  using Real = typename Measure::Real;

  Edges edges;
  Range planes;
  PlaneRing<const Real> values;
  PlaneRing<const Label> labels;  ///< Null where all cells have label 0.
  Totals* totals;                 ///< [plane - planes.begin][band]
  Measure measure;

  SPILLWAY_PORTABLE Range rows_of(int band) const {
    return Range{Index{band} * tally_band_rows, Index{band + 1} * tally_band_rows}.clipped(
        {0, edges.layout.ny});
  }

  SPILLWAY_PORTABLE Totals cell(int x, int y, int z) const {
    const Index offset = y * edges.layout.pitch + x;
    const Real value = values.plane(z)[offset];
    if constexpr (SeesNeighbours<Measure>) {
      return {value, value, measure(point_at<Measure>(values, labels, edges, x, y, z))};
    } else if constexpr (MarksOutliers<Measure>) {
      const double place = static_cast<double>(offset - x) + x;
      const bool is_usual = magnitude_of(value) <= measure.limit;
      return {is_usual ? value : (place - Totals::middle_place) * Totals::place_unit,
              is_usual ? value : (place + Totals::middle_place) * Totals::place_unit,
              measure(value, 0)};
    } else {
      const Label label = labels.base != nullptr ? labels.plane(z)[offset] : Label{0};
      const Totals own{value, value, measure(value, label)};
      if constexpr (SkipsLabels<Measure>) {
        return measure.counts(label) ? own : Totals{};
      }
      return own;
    }
  }

  SPILLWAY_PORTABLE Totals lane_totals(int z, int band, int lane) const {
    const Range rows = rows_of(band);
    Totals lane_sum;
    for (Index y = rows.begin; y < rows.end; ++y) {
      int x = lane;
      // Several cells at once keep a GPU's loads in flight together.
      constexpr int batch = 4;
      for (; x + (batch - 1) * tally_lanes < edges.layout.nx; x += batch * tally_lanes) {
        std::array<Totals, batch> cells;
        SPILLWAY_UNROLL
        for (int i = 0; i < batch; ++i) {
          cells[i] = cell(x + i * tally_lanes, static_cast<int>(y), z);
        }
        SPILLWAY_UNROLL
        for (int i = 0; i < batch; ++i) {
          lane_sum.merge(cells[i]);
        }
      }
      for (; x < edges.layout.nx; x += tally_lanes) {
        lane_sum.merge(cell(x, static_cast<int>(y), z));
      }
    }
    return lane_sum;
  }
};

}  // namespace spillway
