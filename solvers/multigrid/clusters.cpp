#include "solvers/multigrid/clusters.hpp"

#include <map>
#include <unordered_map>

#include "solvers/multigrid/forest.hpp"

namespace spillway::multigrid {

Clusters::Clusters(const Aggregates& aggregates, const Triple<bool>& periodic, int barrier)
    : firsts_(aggregates.size()), reaches_(aggregates.size()) {
  const auto bars = [&](Index number) {
    return barrier != no_kind && aggregates.kind_of(number) == barrier;
  };
  Forest forest(aggregates.size());
  std::vector<Link> wrapping;
  for (const Link& link : aggregates.links()) {
    if (link.wraps && !periodic[link.axis]) {
      continue;
    }
    if (bars(link.low) || bars(link.high)) {
      reaches_[link.low].barrier = !bars(link.low);
      reaches_[link.high].barrier = !bars(link.high);
    } else if (link.wraps) {
      wrapping.push_back(link);
    } else {
      forest.join(link.low, link.high);
    }
  }
  parallel_for(aggregates.size(), 16 * aggregates.size(), [&](Index number) {
    for (int face = 0; face < face_count && !bars(number); ++face) {
      const bool is_open = !periodic[face / 2] && aggregates.extent()[face / 2] > 1;
      if (is_open && aggregates.on_face(number, face) != 0) {
        reaches_[number].faces |= static_cast<std::uint8_t>(1 << face);
      }
    }
  });
  for (Index number = 0; number < aggregates.size(); ++number) {
    firsts_[number] = forest.root(number);
  }
  join_round(wrapping);
  for (Index number = 0; number < aggregates.size(); ++number) {
    firsts_[number] = firsts_[firsts_[number]];
    Reaches& whole = reaches_[firsts_[number]];
    whole.faces |= reaches_[number].faces;
    whole.barrier = whole.barrier || reaches_[number].barrier;
  }
}

/// Lays the pieces out in copies of the grid. A cluster has no end if it meets itself in another.
void Clusters::join_round(const std::vector<Link>& wrapping) {
  struct Step {
    std::uint32_t to;
    int axis;
    int direction;
  };
  std::map<std::uint32_t, std::vector<Step>> steps;
  for (const Link& link : wrapping) {
    steps[firsts_[link.low]].push_back({firsts_[link.high], link.axis, 1});
    steps[firsts_[link.high]].push_back({firsts_[link.low], link.axis, -1});
  }
  std::unordered_map<std::uint32_t, Triple<int>> copies;
  for (const auto& [first, unused] : steps) {
    std::vector<std::uint32_t> waiting;
    if (copies.try_emplace(first).second) {
      waiting.push_back(first);
    }
    while (!waiting.empty()) {
      const std::uint32_t piece = waiting.back();
      waiting.pop_back();
      firsts_[piece] = first;
      for (const Step& step : steps.at(piece)) {
        Triple<int> copy = copies[piece];
        copy[step.axis] += step.direction;
        const auto [known, is_new] = copies.try_emplace(step.to, copy);
        if (is_new) {
          waiting.push_back(step.to);
        }
        for (int axis = 0; axis < 3; ++axis) {
          reaches_[first].rounds |=
              static_cast<std::uint8_t>(known->second[axis] != copy[axis] ? 1 << axis : 0);
        }
      }
    }
  }
}

}  // namespace spillway::multigrid
