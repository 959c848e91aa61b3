#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/grid.hpp"

// A survey's gradient is the sum over its first half of the turns plus that over its second, and so
// on down to single shots. That tree depends on their number alone, so the sum has the same bits
// however they are shared out.
namespace spillway {

/// The children of a node, of which the first has a power of two.
inline std::array<Range, 2> halves_of(Range node) {
  const Index middle =
      node.begin + static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(node.size() - 1)));
  return {Range{node.begin, middle}, Range{middle, node.end}};
}

/// The highest nodes from `node` down that lie within some `turns` and pass a test, in order.
std::vector<Range> highest_nodes(Range node, Range turns, const std::function<bool(Range)>& test);

/// Gives a node's values, if they are at hand. Those of a single turn must be.
using KnownSums = std::function<std::optional<std::vector<double>>(Range node)>;

/// Each addition is rounded to the precision.
std::vector<double> sum_over(Range node, Precision precision, const KnownSums& known);

}  // namespace spillway
