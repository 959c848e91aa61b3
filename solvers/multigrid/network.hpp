#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/parallel.hpp"

namespace spillway::multigrid {

using Vector = std::vector<double>;

/// Threads take nodes in batches of this size, so that no result depends on their number.
inline constexpr Index nodes_in_batch = 8192;

/// Calls `work(nodes)` for each batch of so many nodes.
template <class Work>
void for_each_batch(Index nodes, const Work& work) {
  parallel_for(ceil_div(nodes, nodes_in_batch), 4 * nodes, [&](Index batch) {
    work(Range{batch * nodes_in_batch, std::min((batch + 1) * nodes_in_batch, nodes)});
  });
}

/// Nodes that conductances join to each other, and anchor to 0. The matrix is never formed, since
/// its diagonal would lose the weak links beside the strong.
struct Network {
  struct Branch {
    std::uint32_t from;
    std::uint32_t to;
    double conductance;
  };

  std::vector<Index> firsts{0};  ///< Where each node's neighbours start.
  std::vector<std::uint32_t> neighbours;
  Vector conductances;
  Vector anchors;

  /// Branches that lead nowhere else, or conduct nothing, are left out.
  static Network of(std::span<const Branch> branches, Vector anchors);

  Index size() const { return std::ssize(anchors); }

  /// Calls `visit(neighbour, conductance)` for each of a node's branches.
  template <class Visit>
  void for_each_neighbour(Index node, const Visit& visit) const {
    for (Index i = firsts[node]; i < firsts[node + 1]; ++i) {
      visit(Index{neighbours[i]}, conductances[i]);
    }
  }

  /// What leaves a node at those potentials.
  double outflow(Index node, const Vector& potentials) const {
    const double own = potentials[node];
    double sum = anchors[node] * own;
    for_each_neighbour(node, [&](Index other, double g) { sum += g * (own - potentials[other]); });
    return sum;
  }

  /// Each node's conductances and its anchor, added up.
  Vector totals() const;
  /// Anchors one node of each part that has no anchor, so that there is just one solution.
  void ground();
};

/// The group of a node that is in none.
inline constexpr std::int32_t no_group = -1;

/// A network of groups of another's nodes.
struct Coarsening {
  std::vector<std::int32_t> groups;  ///< By the finer network's node.
  Network network;
};

/// Gathers up to about eight nodes in each group, where their branches are strong enough to keep
/// them at one potential (after Napov and Notay's pairwise aggregation for graphs).
Coarsening coarsen(const Network& fine);

/// The nodes of each group, in order.
struct Members {
  Members(const std::vector<std::int32_t>& groups, Index count);

  std::span<const std::uint32_t> of(Index group) const {
    return std::span(nodes).subspan(firsts[group], firsts[group + 1] - firsts[group]);
  }

  std::vector<std::uint32_t> firsts;
  std::vector<std::uint32_t> nodes;
};

}  // namespace spillway::multigrid
