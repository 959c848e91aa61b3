#pragma once

#include "kernels/stencil.hpp"

namespace spillway {

/// Sums a point update, in order, along each row of some planes or else along each column.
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

  SPILLWAY_PORTABLE void operator()(Index item) const {
    const auto z = static_cast<int>(planes.begin + item / lines());
    const auto line = static_cast<int>(item % lines());
    double sum = 0;
    for (int i = 0; i < (columns ? edges.layout.ny : edges.layout.nx); ++i) {
      sum += update(
          point_at<Update>(values, labels, edges, columns ? line : i, columns ? i : line, z));
    }
    sums[item] = sum;
  }
};

}  // namespace spillway
