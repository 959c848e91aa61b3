#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "core/index.hpp"

namespace spillway::multigrid {

/// Disjoint sets of numbers. The root of each is its least member.
class Forest {
 public:
  explicit Forest(Index size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

  std::uint32_t root(Index member) {
    auto own = static_cast<std::uint32_t>(member);
    while (parents_[own] != own) {
      own = parents_[own] = parents_[parents_[own]];
    }
    return own;
  }

  void join(Index one, Index other) {
    const std::uint32_t first = root(one);
    const std::uint32_t second = root(other);
    parents_[std::max(first, second)] = std::min(first, second);
  }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace spillway::multigrid
