#include "solvers/multigrid/network.hpp"

#include "solvers/multigrid/forest.hpp"

namespace spillway::multigrid {
namespace {

using Groups = std::vector<std::int32_t>;

/// Pairs each node with the neighbour that suits it best. `weights` are the totals of the nodes
/// that the smoother works on: a pair may weigh only so much more than the branch that joins it.
/// Returns the number of groups.
Index pair_up(const Network& network, const Vector& weights, double limit, Groups& groups) {
  groups.assign(network.size(), no_group);
  std::int32_t count = 0;
  for (Index node = 0; node < network.size(); ++node) {
    if (groups[node] != no_group) {
      continue;
    }
    const double own = weights[node];
    Index partner = node;
    Index host = node;
    double best_pair = 1 / limit;
    double best_host = own / limit;
    network.for_each_neighbour(node, [&](Index other, double g) {
      if (groups[other] != no_group) {
        host = g > best_host ? other : host;
        best_host = std::max(g, best_host);
      } else if (const double strength = g / own + g / weights[other]; strength > best_pair) {
        partner = other;
        best_pair = 1.01 * strength;  // Among equals, the first keeps the groups regular.
      }
    });
    if (partner == node && host != node) {
      groups[node] = groups[host];  // Many small inclusions may hang on one node of a matrix.
    } else if (partner != node || network.anchors[node] < 0.8 * own) {
      groups[node] = groups[partner] = count++;
    }
  }
  return count;
}

/// A branch to a node in no group becomes an anchor.
Network merged(const Network& fine, const Groups& groups, const Members& members) {
  using Entry = std::pair<std::uint32_t, double>;
  const Index size = std::ssize(members.firsts) - 1;
  Network coarse{std::vector<Index>(size + 1), {}, {}, Vector(size)};
  std::vector<std::vector<Entry>> batches(ceil_div(size, nodes_in_batch));
  for_each_batch(size, [&](Range batch) {
    std::vector<Entry>& entries = batches[batch.begin / nodes_in_batch];
    for (Index group = batch.begin; group < batch.end; ++group) {
      const Index first = std::ssize(entries);
      for (const Index node : members.of(group)) {
        coarse.anchors[group] += fine.anchors[node];
        fine.for_each_neighbour(node, [&](Index other, double g) {
          if (groups[other] == no_group) {
            coarse.anchors[group] += g;
          } else if (groups[other] != group) {
            entries.emplace_back(groups[other], g);
          }
        });
      }
      std::sort(entries.begin() + first, entries.end());
      Index kept = first;
      for (Index i = first; i < std::ssize(entries); ++i) {
        if (kept > first && entries[kept - 1].first == entries[i].first) {
          entries[kept - 1].second += entries[i].second;
        } else {
          entries[kept++] = entries[i];
        }
      }
      entries.resize(kept);
      coarse.firsts[group + 1] = kept - first;
    }
  });
  std::partial_sum(coarse.firsts.begin(), coarse.firsts.end(), coarse.firsts.begin());
  coarse.neighbours.resize(coarse.firsts.back());
  coarse.conductances.resize(coarse.firsts.back());
  for_each_batch(size, [&](Range batch) {
    Index place = coarse.firsts[batch.begin];
    for (const auto& [other, g] : batches[batch.begin / nodes_in_batch]) {
      coarse.neighbours[place] = other;
      coarse.conductances[place++] = g;
    }
  });
  return coarse;
}

Coarsening coarsen_within(const Network& fine, double limit) {
  constexpr int rounds = 3;
  Coarsening result;
  Vector weights = fine.totals();
  for (int round = 0; round < rounds; ++round) {
    const Network& present = round == 0 ? fine : result.network;
    Groups pairs;
    const Index count = pair_up(present, weights, limit, pairs);
    const Members members(pairs, count);
    Vector joint(count);
    for (Index group = 0; group < count; ++group) {
      for (const Index node : members.of(group)) {
        joint[group] += weights[node];
      }
    }
    weights = std::move(joint);
    result.network = merged(present, pairs, members);
    for (std::int32_t& group : result.groups) {
      group = group == no_group ? no_group : pairs[group];
    }
    if (round == 0) {
      result.groups = std::move(pairs);
    }
  }
  return result;
}

}  // namespace

Network Network::of(std::span<const Branch> branches, Vector anchors) {
  const auto counts = [](const Branch& one) { return one.from != one.to && one.conductance > 0; };
  Network network{std::vector<Index>(anchors.size() + 2), {}, {}, std::move(anchors)};
  std::vector<Index>& firsts = network.firsts;
  for (const Branch& branch : branches) {
    firsts[branch.from + 2] += counts(branch) ? 1 : 0;
    firsts[branch.to + 2] += counts(branch) ? 1 : 0;
  }
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  network.neighbours.resize(firsts.back());
  network.conductances.resize(firsts.back());
  for (const Branch& branch : branches) {
    for (int end = 0; end < 2 && counts(branch); ++end) {
      const Index place = firsts[(end == 0 ? branch.from : branch.to) + 1]++;
      network.neighbours[place] = end == 0 ? branch.to : branch.from;
      network.conductances[place] = branch.conductance;
    }
  }
  firsts.pop_back();
  return network;
}

Vector Network::totals() const {
  Vector sums = anchors;
  for_each_batch(size(), [&](Range nodes) {
    for (Index node = nodes.begin; node < nodes.end; ++node) {
      for_each_neighbour(node, [&](Index, double g) { sums[node] += g; });
    }
  });
  return sums;
}

void Network::ground() {
  Forest parts(size());
  for (Index node = 0; node < size(); ++node) {
    for_each_neighbour(node, [&](Index other, double) {
      if (other > node) {
        parts.join(node, other);
      }
    });
  }
  const Vector weights = totals();
  std::vector<std::uint32_t> heaviest(size());
  std::vector<bool> anchored(size());
  for (Index node = 0; node < size(); ++node) {
    const Index root = parts.root(node);
    if (root == node || weights[node] > weights[heaviest[root]]) {
      heaviest[root] = static_cast<std::uint32_t>(node);
    }
    anchored[root] = anchored[root] || anchors[node] > 0;
  }
  for (Index root = 0; root < size(); ++root) {
    if (!anchored[root] && parts.root(root) == root) {
      // A lone node is then never moved.
      anchors[heaviest[root]] = weights[heaviest[root]] > 0 ? weights[heaviest[root]] : 1e100;
    }
  }
}

Members::Members(const std::vector<std::int32_t>& groups, Index count) : firsts(count + 2) {
  for (const std::int32_t group : groups) {
    firsts[group + 2] += group != no_group ? 1 : 0;
  }
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  nodes.resize(firsts.back());
  for (std::size_t node = 0; node < groups.size(); ++node) {
    if (groups[node] != no_group) {
      nodes[firsts[groups[node] + 1]++] = static_cast<std::uint32_t>(node);
    }
  }
  firsts.pop_back();
}

Coarsening coarsen(const Network& fine) {
  for (double limit = 8;; limit *= 4) {
    if (Coarsening result = coarsen_within(fine, limit); 2 * result.network.size() <= fine.size()) {
      return result;
    }
  }
}

}  // namespace spillway::multigrid
