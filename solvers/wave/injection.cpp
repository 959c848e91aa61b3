#include "solvers/wave/injection.hpp"

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "solvers/wave/interpolation.hpp"

namespace spillway::wave {
namespace {

constexpr std::size_t max_source_terms = 20'000'000;

struct PlacedTerm {
  Index node;
  SourceTerm term;
};

/// By node, and then in the deck's order.
std::vector<PlacedTerm> placed_terms(const Sources& sources, const Domain& domain,
                                     const Layout& layout) {
  // A point is a delta function: one over a cell's volume, area or length.
  double density = domain.unit_length() * domain.unit_length();
  for (int axis = 0; axis < 3; ++axis) {
    density /= domain.grid.spans(axis) ? domain.grid.spacing[axis] : 1;
  }
  std::vector<PlacedTerm> terms;
  for (Index point = 0; point < std::ssize(sources.points); ++point) {
    Triple<std::vector<CellWeight>> along;
    for (int stored = 0; stored < 3; ++stored) {
      const int axis = layout.user_axis[stored];
      along[stored] =
          node_weights(domain, axis, sources.points[point].position[axis], Transducer::source);
    }
    for (const CellWeight& z : along[2]) {
      for (const CellWeight& y : along[1]) {
        for (const CellWeight& x : along[0]) {
          terms.push_back({z.cell * layout.plane_stride() + y.cell * layout.pitch + x.cell,
                           {point, density * z.weight * y.weight * x.weight}});
        }
      }
    }
    if (terms.size() > max_source_terms) {
      throw InputError(fmt::format(
          "the points reach more than {} nodes in all, up to 1000 each; give fewer, or put them on "
          "nodes along some axes",
          max_source_terms));
    }
  }
  std::stable_sort(terms.begin(), terms.end(),
                   [](const PlacedTerm& a, const PlacedTerm& b) { return a.node < b.node; });
  return terms;
}

}  // namespace

Injection::Injection(const Sources& sources, const Domain& domain, Workload& workload)
    : points_(std::ssize(sources.points)) {
  const Layout layout = layout_of(domain.shape());
  std::vector<SourceNode> nodes;
  std::vector<SourceTerm> terms;
  Index last_node = -1;
  for (const PlacedTerm& placed : placed_terms(sources, domain, layout)) {
    if (std::exchange(last_node, placed.node) != placed.node) {
      node_planes_.push_back(static_cast<int>(placed.node / layout.plane_stride()));
      nodes.push_back(
          {node_planes_.back(), placed.node % layout.plane_stride(), {std::ssize(terms), 0}});
    }
    terms.push_back(placed.term);
    nodes.back().terms.end = std::ssize(terms);
  }
  nodes_ = workload.tables.add(nodes);
  terms_ = workload.tables.add(terms);
  workload.signal_bytes_per_step = points_ * Index{sizeof(double)};
}

std::vector<double> Injection::amplitudes(const Sources& sources, double dt, Range steps) {
  const Index points = std::ssize(sources.points);
  std::vector<double> values(steps.size() * points);
  parallel_for(std::ssize(values), std::ssize(values), [&](Index item) {
    const Index step = steps.begin + item / points;
    values[item] = sources.strength(item % points, static_cast<double>(step) * dt);
  });
  return values;
}

}  // namespace spillway::wave
