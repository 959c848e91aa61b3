#include "solvers/propagation/injection.hpp"

#include <fmt/format.h>

#include "core/parallel.hpp"

namespace spillway::propagation {
namespace {

StepValues strengths_of(Index points, Injection::Strength strength) {
  return {points * Index{sizeof(double)},
          [strength = std::move(strength), points](Range steps, std::byte* values) {
            parallel_for(steps.size() * points, steps.size() * points, [&](Index item) {
              reinterpret_cast<double*>(values)[item] =
                  strength(item % points, steps.begin + item / points);
            });
          }};
}

}  // namespace

double Injection::add(Index point, int field, const PointWeights& along, double factor,
                      const Gain& gain) {
  constexpr std::size_t max_terms = 20'000'000;
  const Layout& layout = equation_.stored.layout;
  double size = 0;
  for (const CellWeight& z : along[layout.user_axis[2]]) {
    for (const CellWeight& y : along[layout.user_axis[1]]) {
      for (const CellWeight& x : along[layout.user_axis[0]]) {
        Triple<Index> node{};
        node[layout.user_axis[0]] = x.cell;
        node[layout.user_axis[1]] = y.cell;
        node[layout.user_axis[2]] = z.cell;
        const double weight = factor * z.weight * y.weight * x.weight * (gain ? gain(node) : 1);
        terms_.push_back({z.cell * layout.plane_stride() + y.cell * layout.pitch + x.cell,
                          field,
                          {point, weight}});
        size += std::abs(weight);
      }
    }
  }
  if (terms_.size() > max_terms) {
    throw InputError(fmt::format(
        "the points reach more than {} nodes in all, up to 1000 each; give fewer, or put them on "
        "nodes along some axes",
        max_terms));
  }
  return size;
}

Stage Injection::stage(Index points, Strength strength, std::optional<FieldId> medium) {
  const auto place_of = [](const PlacedTerm& placed) {
    return std::pair(placed.node, placed.field);
  };
  std::ranges::stable_sort(terms_, {}, place_of);
  const Layout& layout = equation_.stored.layout;
  const Index stride = layout.plane_stride();
  std::vector<SourceNode> nodes;
  std::vector<SourceTerm> terms;
  std::vector<int> planes;
  std::pair<Index, int> last{-1, 0};
  for (const PlacedTerm& placed : std::exchange(terms_, {})) {
    if (std::exchange(last, place_of(placed)) != place_of(placed)) {
      planes.push_back(static_cast<int>(placed.node / stride));
      nodes.push_back({planes.back(), placed.field, placed.node % stride, {std::ssize(terms), 0}});
    }
    terms.push_back(placed.term);
    nodes.back().terms.end = std::ssize(terms);
  }
  const auto launch_shifted = [=, fields = fields_, node_table = equation_.tables.add(nodes),
                               term_table = equation_.tables.add(terms)]<class Real>(
                                  Real, StageCall& call, Index shift) {
    const auto nodes_below = [&](Index z) {
      return std::ranges::lower_bound(planes, z - shift) - planes.begin();
    };
    const Range here{nodes_below(call.planes().begin), nodes_below(call.planes().end)};
    if (here.empty()) {
      return;
    }
    Inject<Real> inject{call.table(node_table) + here.begin,
                        here.size(),
                        call.table(term_table),
                        call.step_table<double>(),
                        static_cast<int>(shift),
                        medium ? call.read<Real>(*medium) : PlaneRing<const Real>{}};
    for (int field = 0; field < std::ssize(fields); ++field) {
      inject.results[field] = call.write<Real>(fields[field]);
    }
    call.launch(inject);
  };
  // The ghosts of a periodic axis need the sources of the planes that they stand for.
  const auto launch = [launch_shifted, period = Index{layout.nz},
                       precision = equation_.grid().precision](StageCall& call) {
    const Range wanted = call.planes();
    for (Index shift = wanted.begin - wrap(wanted.begin, period); shift < wanted.end;
         shift += period) {
      with_real(precision, [&](auto zero) { launch_shifted(zero, call, shift); });
    }
  };
  Stage stage{.writes = fields_,
              .launch = launch,
              .coverage = 0,
              .step_values = strengths_of(points, std::move(strength))};
  if (medium) {
    stage.reads.push_back({*medium});
  }
  for (const FieldId field : fields_) {
    stage.reads.push_back({field});
  }
  return stage;
}

}  // namespace spillway::propagation
