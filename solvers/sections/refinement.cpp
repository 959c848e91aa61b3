#include "solvers/sections/refinement.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace spillway {
namespace {

bool is_whole(double count) {
  return std::abs(count - std::round(count)) < 1e-9;
}

}  // namespace

Grid refined(const Grid& grid, double spacing, const Triple<bool>& axes) {
  constexpr double most_waste = 1.3;
  Triple<double> factors{1, 1, 1};
  for (int axis = 0; axis < 3; ++axis) {
    if (axes[axis] && grid.spans(axis)) {
      factors[axis] = std::max(grid.spacing[axis] / spacing, 1.0);
    }
  }
  // One round factor for all axes is easier to type, if it divides them evenly.
  const double needed = std::ranges::max(factors);
  const auto suits = [&](double factor) {
    return factor >= needed - 1e-9 && factor <= most_waste * needed &&
           std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
             return factors[axis] == 1 || is_whole(grid.intervals(axis) * factor);
           });
  };
  const std::array rounds{1.25, 1.5, 2.0, 2.5, std::ceil(needed - 1e-9)};
  const auto* round = std::ranges::find_if(rounds, suits);

  Grid finer = grid;
  for (int axis = 0; axis < 3; ++axis) {
    if (factors[axis] > 1) {
      const double before = grid.intervals(axis);
      const double factor = round != rounds.end() ? *round : factors[axis];
      const double after = std::min(std::ceil(before * factor - 1e-9), 1e15);
      finer.shape[axis] += std::llround(after - before);
      finer.spacing[axis] *= before / after;
    }
  }
  return finer;
}

std::string format_spacing(const Grid& grid) {
  std::vector<double> used;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.spans(axis) || grid.centring == Centring::cell) {
      used.push_back(grid.spacing[axis]);
    }
  }
  return std::ranges::max(used) <= (1 + 1e-12) * std::ranges::min(used)
             ? fmt::format("{:.12g}", used.front())
             : fmt::format("[{:.12g}]", fmt::join(grid.spacing, ", "));
}

std::string refinement_advice(const DeckValue& deck, const Grid& grid, const Grid& finer,
                              std::vector<std::string> other_keys) {
  double coarsest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    coarsest = std::max(coarsest, finer.shape[axis] > grid.shape[axis] ? finer.spacing[axis] : 0);
  }
  std::vector<std::string> keys{"grid.spacing = " + format_spacing(finer)};
  if (!deck["grid"]["shape"].is_resolved()) {
    keys.push_back(fmt::format("grid.shape = [{}]", fmt::join(finer.shape, ", ")));
  }
  std::ranges::move(other_keys, std::back_inserter(keys));
  std::string advice =
      fmt::format("use a spacing of {:.4g} m or less, as with {}", coarsest, fmt::join(keys, ", "));

  std::vector<std::string> counts;
  for (const DeckValue& key : {deck["time"]["dt"], deck["time"]["steps"], deck["output"]["crop"],
                               deck["output"]["slice"]}) {
    if (key && !key.is_resolved()) {
      counts.push_back(key.key());
    }
  }
  return counts.empty()
             ? advice
             : fmt::format("{}, and scale {} to suit", advice, fmt::join(counts, " and "));
}

}  // namespace spillway
