#include "io/deck/suggestion.hpp"

#include "core/text.hpp"

namespace spillway {
namespace {

/// Letters inserted, dropped, changed or swapped with a neighbour.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      const std::size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::optional<std::string_view> nearest_name(std::string_view typed,
                                             const std::vector<std::string_view>& names) {
  constexpr std::size_t longest_name = 64;
  const std::string slip = lower_case(typed.substr(0, longest_name));
  std::optional<std::string_view> nearest;
  const std::size_t tolerance = 1 + slip.size() / 4;
  std::size_t best = tolerance + 1;
  for (const std::string_view spelt : names) {
    const std::string name = lower_case(spelt);
    const bool part =
        std::min(slip.size(), name.size()) >= 3 &&
        (name.find(slip) != std::string::npos || slip.find(name) != std::string::npos);
    const std::size_t distance = std::min(edit_distance(slip, name), part ? tolerance : best);
    if (distance < best) {
      best = distance;
      nearest = spelt;
    }
  }
  return nearest;
}

}  // namespace spillway
