#pragma once

#include <map>

#include "kernels/axis.hpp"
#include "solvers/scheme/stored_grid.hpp"

namespace spillway::propagation {

enum class Transducer { receiver, source };

/// Folds the weights that lie beyond the faces of some `values` back, as their mirrors demand.
/// The cells that it returns rise.
inline std::vector<CellWeight> folded(const std::vector<CellWeight>& weights, const Axis& values,
                                      Transducer transducer) {
  if (!weights.empty() && weights.front().cell > 0 && weights.back().cell < values.count - 1 &&
      std::ranges::adjacent_find(weights, std::ranges::greater_equal(), &CellWeight::cell) ==
          weights.end()) {
    return weights;
  }
  std::map<Index, double> sums;
  for (const CellWeight& part : weights) {
    const Axis::Image image = values.fold(static_cast<int>(part.cell));
    double weight = image.negated ? -part.weight : part.weight;
    // An end node is its own image. It has half a cell, so a source there counts twice.
    if (values.ends == Axis::Ends::mirror_through && image.index % (values.count - 1) == 0) {
      const bool odd = image.index == 0 ? values.odd_below : values.odd_above;
      weight *= odd ? 0 : (transducer == Transducer::source ? 2 : 1);
    }
    sums[image.index] += weight;
  }
  std::vector<CellWeight> parts;
  parts.reserve(sums.size());
  for (const auto& [cell, weight] : sums) {
    parts.push_back({cell, weight});
  }
  return parts;
}

}  // namespace spillway::propagation
