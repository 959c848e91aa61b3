#pragma once

#include "kernels/stencil.hpp"

namespace spillway {

/// Every back end sums a row in this order: lane i takes cells i, i + lanes, ... and then the lanes
/// are added in turn. A column has one lane.
inline constexpr int row_sum_lanes = 32;

/// Sums a point update along each row of some planes, or else along each column.
template <PointUpdate Update>
struct LineSums {
  Edges edges;
  Range planes;
  bool columns;
  PlaneRing<const typename Update::Real> values;
  PlaneRing<const Label> labels;
  double* sums;  ///< [plane - planes.begin][line]
  Update update;

  constexpr int lines() const { return columns ? edges.layout.nx : edges.layout.ny; }
  constexpr Index size() const { return planes.size() * lines(); }

  constexpr int lanes() const { return columns ? 1 : row_sum_lanes; }

  SPILLWAY_PORTABLE double lane_sum(Index item, int lane) const {
    const auto z = static_cast<int>(planes.begin + item / lines());
    const auto line = static_cast<int>(item % lines());
    double sum = 0;
    for (int i = lane; i < (columns ? edges.layout.ny : edges.layout.nx); i += lanes()) {
      sum += update(
          point_at<Update>(values, labels, edges, columns ? line : i, columns ? i : line, z));
    }
    return sum;
  }

  SPILLWAY_PORTABLE void operator()(Index item) const {
    double sum = 0;
    for (int lane = 0; lane < lanes(); ++lane) {
      sum += lane_sum(item, lane);
    }
    sums[item] = sum;
  }
};

/// Adds up each column of some planes of row sums.
struct ColumnSums {
  Range planes;
  int rows;
  int columns;
  PlaneRing<const double> values;
  double* sums;  ///< For the first plane.
  int sums_per_plane;

  constexpr Index size() const { return planes.size() * columns; }

  SPILLWAY_PORTABLE void operator()(Index item) const {
    const double* first =
        values.plane(static_cast<int>(planes.begin + item / columns)) + item % columns;
    double sum = 0;
    for (Index y = 0; y < rows; ++y) {
      sum += first[y * columns];
    }
    sums[item / columns * sums_per_plane + item % columns] = sum;
  }
};

}  // namespace spillway
