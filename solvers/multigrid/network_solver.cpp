#include "solvers/multigrid/network_solver.hpp"

namespace spillway::multigrid {
namespace {

using Pair = std::array<double, 2>;

template <class Work>
void for_each_node(Index count, const Work& work) {
  for_each_batch(count, [&](Range nodes) {
    for (Index node = nodes.begin; node < nodes.end; ++node) {
      work(node);
    }
  });
}

/// Adds up the pairs that `terms(node)` gives, in a fixed order.
template <class Terms>
Pair sum_over_nodes(Index count, const Terms& terms) {
  const auto add = [](Pair sum, Pair more) { return Pair{sum[0] + more[0], sum[1] + more[1]}; };
  std::vector<Pair> sums(ceil_div(count, nodes_in_batch));
  for_each_batch(count, [&](Range nodes) {
    Pair sum{};
    for (Index node = nodes.begin; node < nodes.end; ++node) {
      sum = add(sum, terms(node));
    }
    sums[nodes.begin / nodes_in_batch] = sum;
  });
  return std::accumulate(sums.begin(), sums.end(), Pair{}, add);
}

}  // namespace

NetworkSolver::Level::Level(Network own)
    : network(std::move(own)), inverse_totals(network.totals()) {
  std::ranges::transform(inverse_totals, inverse_totals.begin(), [](double g) { return 1 / g; });
  for (Vector* vector : {&residual, &solution, &rough, &proposal, &direction, &outflows}) {
    vector->resize(network.size());
  }
}

NetworkSolver::NetworkSolver(Network network) {
  constexpr Index most_to_eliminate = 100;
  network.ground();
  levels_.emplace_back(std::move(network));
  while (levels_.back().network.size() > most_to_eliminate) {
    Level& fine = levels_.back();
    Coarsening next = coarsen(fine.network);
    fine.groups = std::move(next.groups);
    fine.members = Members(fine.groups, next.network.size());
    const bool is_cheap = 5 * next.network.size() <= 2 * fine.network.size();
    levels_.emplace_back(std::move(next.network)).is_cheap = is_cheap;
  }
  eliminate_last();
}

/// Each node in turn hands its branches and its anchor on to its neighbours. Nothing is subtracted,
/// so any contrast keeps its digits.
void NetworkSolver::eliminate_last() {
  const Network& network = levels_.back().network;
  const Index size = network.size();
  Vector anchors = network.anchors;
  eliminated_.assign(size, Vector(size));
  for (Index node = 0; node < size; ++node) {
    network.for_each_neighbour(node, [&](Index other, double g) { eliminated_[node][other] += g; });
  }
  for (Index node = 0; node < size; ++node) {
    Vector& row = eliminated_[node];
    row[node] = std::accumulate(row.begin() + node + 1, row.end(), anchors[node]);
    for (Index other = node + 1; other < size; ++other) {
      const double part = row[other] / row[node];
      anchors[other] += part * anchors[node];
      for (Index third = other + 1; third < size; ++third) {
        eliminated_[other][third] += part * row[third];
      }
    }
  }
}

void NetworkSolver::solve_last(Level& level) const {
  Vector& values = level.solution = level.residual;
  const Index size = std::ssize(values);
  for (Index node = 0; node < size; ++node) {
    values[node] /= eliminated_[node][node];
    for (Index other = node + 1; other < size; ++other) {
      values[other] += eliminated_[node][other] * values[node];
    }
  }
  for (Index node = size - 1; node >= 0; --node) {
    for (Index other = node + 1; other < size; ++other) {
      values[node] += eliminated_[node][other] / eliminated_[node][node] * values[other];
    }
  }
}

const Vector& NetworkSolver::solve(const Vector& inflows, double tolerance) {
  constexpr int most_iterations = 40;
  levels_.front().residual = inflows;
  iterate(0, most_iterations, tolerance);
  return levels_.front().solution;
}

// NOLINTBEGIN(misc-no-recursion): Each level calls on the next.
void NetworkSolver::iterate(std::size_t number, int most, double tolerance) {
  Level& level = levels_[number];
  if (number + 1 == levels_.size()) {
    solve_last(level);
    return;
  }
  const Index size = level.network.size();
  double curvature = 0;
  double power = 0;
  for (int done = 0; done < most; ++done) {
    propose(number);
    if (done == 0) {
      std::swap(level.direction, level.proposal);
    } else {
      const double overlap = sum_over_nodes(
          size, [&](Index node) { return Pair{level.proposal[node] * level.outflows[node]}; })[0];
      for_each_node(size, [&, kept = -overlap / curvature](Index node) {
        level.direction[node] = level.proposal[node] + kept * level.direction[node];
      });
    }
    const Pair sums = sum_over_nodes(size, [&](Index node) {
      level.outflows[node] = level.network.outflow(node, level.direction);
      return Pair{level.direction[node] * level.residual[node],
                  level.direction[node] * level.outflows[node]};
    });
    curvature = sums[1];
    const double length = curvature > 0 ? sums[0] / curvature : 0;
    for_each_node(size, [&](Index node) {
      level.solution[node] = (done > 0 ? level.solution[node] : 0) + length * level.direction[node];
      level.residual[node] -= length * level.outflows[node];
    });
    power += length * sums[0];
    if (length * sums[0] <= tolerance * power) {
      return;
    }
  }
}

/// Gauss-Seidel's sweeps up and down each batch, with the next level's correction between them.
void NetworkSolver::propose(std::size_t number) {
  Level& level = levels_[number];
  Level& next = levels_[number + 1];
  const Network& network = level.network;
  for_each_batch(network.size(), [&](Range nodes) {
    for (Index node = nodes.begin; node < nodes.end; ++node) {
      double sum = level.residual[node];
      network.for_each_neighbour(node, [&](Index other, double g) {
        sum += Range{nodes.begin, node}.contains(other) ? g * level.rough[other] : 0;
      });
      level.rough[node] = sum * level.inverse_totals[node];
    }
  });
  for_each_node(network.size(), [&](Index node) {
    level.proposal[node] = level.residual[node] - network.outflow(node, level.rough);
  });
  for_each_node(next.network.size(), [&](Index group) {
    next.residual[group] = 0;
    for (const Index node : level.members.of(group)) {
      next.residual[group] += level.proposal[node];
    }
  });
  iterate(number + 1, next.is_cheap ? 2 : 1, 0);
  for_each_node(network.size(), [&](Index node) {
    level.rough[node] += level.groups[node] == no_group ? 0 : next.solution[level.groups[node]];
  });
  for_each_batch(network.size(), [&](Range nodes) {
    for (Index node = nodes.end - 1; node >= nodes.begin; --node) {
      double sum = level.residual[node];
      network.for_each_neighbour(node, [&](Index other, double g) {
        sum += g * (Range{node, nodes.end}.contains(other) ? level.proposal : level.rough)[other];
      });
      level.proposal[node] = sum * level.inverse_totals[node];
    }
  });
}
// NOLINTEND(misc-no-recursion)

}  // namespace spillway::multigrid
