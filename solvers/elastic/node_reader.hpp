#pragma once

#include <unordered_map>

#include "io/deck/deck.hpp"
#include "solvers/elastic/rock.hpp"

namespace spillway::elastic {

/// Reads single nodes of a model, and keeps their rows for the next. One thread at a time may use
/// it.
class NodeReader {
 public:
  /// Faults are blamed on `key`.
  NodeReader(Rocks rocks, DeckValue key) : rocks_(std::move(rocks)), key_(std::move(key)) {}

  /// A node beyond the model is the nearest one in it.
  Rock at(Triple<Index> node) const {
    constexpr Index most_held_runs = Index{1} << 21;
    const Triple<Index>& shape = rocks_.inputs.shape();
    for (int axis = 0; axis < 3; ++axis) {
      node[axis] = std::clamp<Index>(node[axis], 0, shape[axis] - 1);
    }
    if (held_runs_ > most_held_runs) {
      rows_.clear();
      held_runs_ = 0;
    }
    std::vector<Run>& row = rows_[node[2] * shape[1] + node[1]];
    if (row.empty()) {
      key_.blame([&] {
        rocks_.inputs.visit({{node[1], node[1] + 1}, {node[2], node[2] + 1}},
                            [&](Index /*row*/, Range columns, std::span<const double> values) {
                              row.push_back({columns.end, rocks_.recipe(values)});
                            });
      });
      held_runs_ += std::ssize(row) + 1;
    }
    return std::ranges::upper_bound(row, node[0], {}, &Run::end)->rock;
  }

 private:
  struct Run {
    Index end;
    Rock rock;
  };

  Rocks rocks_;
  DeckValue key_;
  mutable std::unordered_map<Index, std::vector<Run>> rows_;
  mutable Index held_runs_ = 0;
};

}  // namespace spillway::elastic
