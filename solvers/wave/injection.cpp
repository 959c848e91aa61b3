#include "solvers/wave/injection.hpp"

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "solvers/wave/inject.hpp"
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

/// Each point's strength at each step.
StepValues strengths_of(const Sources& sources, double dt) {
  const Index points = std::ssize(sources.points);
  return {points * Index{sizeof(double)}, [&sources, dt, points](Range steps, std::byte* values) {
            parallel_for(steps.size() * points, steps.size() * points, [&](Index item) {
              const Index step = steps.begin + item / points;
              reinterpret_cast<double*>(values)[item] =
                  sources.strength(item % points, static_cast<double>(step) * dt);
            });
          }};
}

}  // namespace

Stage injection_stage(Equation& equation, const Sources& sources, const Domain& domain,
                      FieldId medium, FieldId result) {
  const Index stride = equation.stored.layout.plane_stride();
  std::vector<SourceNode> nodes;
  std::vector<SourceTerm> terms;
  std::vector<int> planes;
  Index last_node = -1;
  for (const PlacedTerm& placed : placed_terms(sources, domain, equation.stored.layout)) {
    if (std::exchange(last_node, placed.node) != placed.node) {
      planes.push_back(static_cast<int>(placed.node / stride));
      nodes.push_back({planes.back(), placed.node % stride, {std::ssize(terms), 0}});
    }
    terms.push_back(placed.term);
    nodes.back().terms.end = std::ssize(terms);
  }
  const auto launch = [=, node_table = equation.tables.add(nodes),
                       term_table = equation.tables.add(terms),
                       precision = domain.grid.precision](StageCall& call) {
    const Range here{std::ranges::lower_bound(planes, call.planes().begin) - planes.begin(),
                     std::ranges::lower_bound(planes, call.planes().end) - planes.begin()};
    if (!here.empty()) {
      with_real(precision, [&]<class Real>(Real) {
        call.launch(Inject<Real>{call.table(node_table) + here.begin, here.size(),
                                 call.table(term_table), call.step_table<double>(),
                                 call.read<Real>(medium), call.write<Real>(result)});
      });
    }
  };
  return {.reads = {{medium}, {result}},
          .writes = {result},
          .launch = launch,
          .coverage = 0,
          .step_values = strengths_of(sources, equation.clock.dt)};
}

}  // namespace spillway::wave
