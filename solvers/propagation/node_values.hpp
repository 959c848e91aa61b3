#pragma once

#include "engine/ranks.hpp"
#include "io/field/blocks.hpp"
#include "io/field/combined_volume.hpp"

namespace spillway::propagation {

/// The `Matter` at each node, as a function of some volumes.
template <class Matter>
struct NodeValues {
  VolumeSet inputs;
  std::function<Matter(std::span<const double>)> recipe;  ///< Any thread may call it.

  /// It has one node along an axis on which nothing varies.
  template <class Value>
  std::unique_ptr<Volume> volume_of(Value value) const {
    return combined(inputs, [value, recipe = recipe](std::span<const double> own) {
      return value(recipe(own));
    });
  }

  /// Reads every node, a portion on each rank. `see(ranges, values, node)` takes a node's inputs
  /// in, and `Ranges::take` takes in others' of later nodes.
  template <class Ranges, class See>
  Ranges ranges(Ranks& ranks, const See& see) const {
    const Triple<Index>& shape = inputs.shape();
    const std::vector<Block> blocks = blocks_of(shape, ranks.portion().of(shape[1] * shape[2]));
    Ranges own;
    Scan scan(std::ssize(blocks));
    for (const Block& block : blocks) {
      std::vector<Ranges> rows(block.rows());
      inputs.visit(block, [&](Index row, Range columns, std::span<const double> values) {
        see(rows[row], values, Triple<Index>{columns.begin, block.y_of(row), block.z_of(row)});
      });
      for (const Ranges& row : rows) {
        own.take(row);
      }
      scan.advance(1);
    }
    Ranges all;
    for (const Ranges& other : ranks.values(own)) {
      all.take(other);
    }
    return all;
  }
};

}  // namespace spillway::propagation
