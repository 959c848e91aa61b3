#pragma once

#include <array>
#include <limits>

#include "core/parallel.hpp"
#include "solvers/scheme/field_store.hpp"

namespace spillway {

using LabelCounts = std::array<Index, std::numeric_limits<Label>::max() + 1>;

/// Counts the cells that have each label.
class LabelCounter {
 public:
  explicit LabelCounter(const Layout& layout) : layout_(layout), parts_(portions) {}

  void add(Index planes, const Label* labels) {
    parallel_for(portions, planes * layout_.plane_cells(), [&](Index part) {
      const Range rows = Portion{static_cast<int>(part), portions}.of(planes * layout_.ny);
      for (Index row = rows.begin; row < rows.end; ++row) {
        std::for_each_n(labels + row * layout_.pitch, layout_.nx,
                        [&](Label label) { ++parts_[part][label]; });
      }
    });
  }

  /// Of what all ranks have added.
  LabelCounts total(Ranks& ranks) const { return sum_of(ranks.values(sum_of(parts_))); }

 private:
  static constexpr int portions = 64;

  static LabelCounts sum_of(const std::vector<LabelCounts>& parts) {
    LabelCounts sum{};
    for (const LabelCounts& part : parts) {
      std::ranges::transform(sum, part, sum.begin(), std::plus());
    }
    return sum;
  }

  Layout layout_;
  std::vector<LabelCounts> parts_;
};

}  // namespace spillway
