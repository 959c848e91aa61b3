#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/range.hpp"

namespace spillway {

/// What the grid of a steady solve showed at a check.
struct Check {
  Index iteration = 0;   ///< In this phase; 0 before the first check.
  double answer = 0;     ///< One number that sums up the solution.
  double imbalance = 1;  ///< How far the fluxes are from balancing, relative.
  double change = 1;     ///< In the answer since the check before, relative.
  double residual = 0;

  /// Measures the change against `scale`. It is at least the `drift`.
  void follow(const Check& before, double scale, double drift = 0);
};

void to_json(nlohmann::json& json, const Check& check);
void from_json(const nlohmann::json& json, Check& check);

/// Checks that lie evenly apart.
struct CheckSchedule {
  Index interval;
  Index origin = 0;

  Index next(Index done) const {
    return origin + round_up(std::max<Index>(done + 1 - origin, 0), interval);
  }

  /// The last within `cap`, unless that has passed or there is none.
  Index last(Index done, Index cap) const {
    return next(std::max({done - 1, cap - interval, Index{0}}));
  }
};

}  // namespace spillway
