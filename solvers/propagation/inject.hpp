#pragma once

#include "kernels/placed_items.hpp"
#include "kernels/stencil.hpp"

namespace spillway::propagation {

/// One source point's part in a node's forcing.
struct SourceTerm {
  Index point;
  double weight;
};

/// A node that sources reach.
struct SourceNode {
  int z;
  int field;     ///< Among the stage's.
  Index offset;  ///< Within the plane.
  Range terms;   ///< In the deck's order, so that the sum does not depend on the tiling.
};

/// Adds the sources to a step's result.
template <class Real>
struct Inject {
  static constexpr int most_fields = 6;
  static constexpr int most_factors = 2;

  const SourceNode* nodes;
  Index count;
  const SourceTerm* terms;
  const double* amplitudes;  ///< Of each point, at this step.
  int shift;                 ///< From the nodes' planes to the ghosts that stand for them.
  Array<PlaneRing<const Real>, most_factors>
      factors;  ///< Those that there are multiply the forcing.
  Array<PlaneRing<Real>, most_fields> results;
  Range planes;
  /// For each of those planes and each group of rows, the number of its first node among all the
  /// stage's. One more ends them. A large grid has none.
  const int* group_starts;
  int groups;

  constexpr Index size() const { return count; }

  bool is_placed() const { return group_starts != nullptr; }

  SPILLWAY_PORTABLE Range items_in(int z, int group) const {
    if (!planes.contains(z)) {
      return {};
    }
    const int* start = group_starts + (z - planes.begin) * groups + group;
    return {start[0] - group_starts[0], start[1] - group_starts[0]};
  }

  SPILLWAY_PORTABLE Index offset_of(Index item) const { return nodes[item].offset; }

  SPILLWAY_PORTABLE void operator()(Index item) const {
    const SourceNode node = nodes[item];
    double forcing = 0;
    for (Index term = node.terms.begin; term < node.terms.end; ++term) {
      forcing += terms[term].weight * amplitudes[terms[term].point];
    }
    const int z = node.z + shift;
    Real factor = 1;
    for (const PlaneRing<const Real>& field : factors.items) {
      factor *= field.base != nullptr ? field.plane(z)[node.offset] : 1;
    }
    Real& value = results[node.field].plane(z)[node.offset];
    value = without_tiny(std::fma(factor, static_cast<Real>(forcing), value));
  }
};

}  // namespace spillway::propagation
