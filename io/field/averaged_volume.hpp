#pragma once

#include <memory>

#include "io/volume/volume.hpp"

namespace spillway {

/// Nodes along an axis of a finer volume: node i lies at its fractional index `first` + i `step`.
struct CoarseAxis {
  Index nodes;
  double first = 0;
  double step = 1;
  /// They are the centres of cells instead, whose means are of what the source has of them.
  bool are_cells = false;
  /// For cells: the source runs in straight lines between its values, instead of in steps.
  bool is_linear = false;
};

/// The mean of `source` over each node's cell, which reaches half a step each way but not beyond
/// the end nodes. Each of the source's values holds for half an index each way, and its end values
/// beyond that. An axis with the defaults above is left as it is.
std::unique_ptr<Volume> averaged(std::unique_ptr<Volume> source, const Triple<CoarseAxis>& axes);

}  // namespace spillway
