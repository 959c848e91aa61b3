#include "solvers/propagation/injection.hpp"

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "solvers/propagation/sinc.hpp"

namespace spillway::propagation {
namespace {

/// The stretch of a row that has been added to.
struct SparseRow {
  Index first = 0;
  std::vector<double> values;

  void add(const std::vector<CellWeight>& parts, double factor) {
    const Index low = parts.front().cell;
    values.insert(values.begin(), values.empty() ? 0 : std::max<Index>(first - low, 0), 0);
    first = values.empty() ? low : std::min(first, low);
    values.resize(std::max(std::ssize(values), parts.back().cell + 1 - first));
    for (const CellWeight& part : parts) {
      values[part.cell - first] += factor * part.weight;
    }
  }
};

/// See `Inject::group_starts`.
std::vector<int> group_starts_of(const std::vector<SourceNode>& nodes, const Layout& layout) {
  std::vector<int> starts;
  if (layout.nz * layout.plane_cells() <= most_small_cells) {
    const Index groups = ceil_div(layout.ny, rows_in_group);
    for (int number = 0; const SourceNode& node : nodes) {
      starts.resize(node.z * groups + node.offset / layout.pitch / rows_in_group + 1, number++);
    }
    starts.resize(layout.nz * groups + 1, static_cast<int>(nodes.size()));
  }
  return starts;
}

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

Index Injection::place_of(const Triple<Index>& node) const {
  const Layout& layout = equation_.stored.layout;
  const Triple<Index> stored = layout.from_user(node);
  return stored[2] * layout.plane_stride() + stored[1] * layout.pitch + stored[0];
}

double Injection::add(Index point, Index row, int field, const PointWeights& along, double factor,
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
        terms_.push_back({place_of(node) + row * layout.pitch, field, {point, weight}});
        size += std::abs(weight);
      }
    }
  }
  if (terms_.size() - surface_terms_ > max_terms) {
    throw InputError(fmt::format(
        "the points reach more than {} nodes in all, up to 1000 each; give fewer, or put them on "
        "nodes along some axes",
        max_terms));
  }
  return size;
}

void Injection::add_surface(Index point, Index patches, const std::function<Patch(Index)>& patch) {
  constexpr std::size_t max_terms = 100'000'000;
  constexpr double negligible = 1e-5;
  // Only the planes that patches still reach are open, and of those only the rows that they have.
  std::map<std::pair<Index, Index>, SparseRow> open;
  double largest = 0;
  const auto close_below = [&](Index z) {
    for (auto row = open.begin(); row != open.end() && row->first.first < z;
         row = open.erase(row)) {
      Index x = row->second.first;
      for (const double weight : row->second.values) {
        if (std::abs(weight) > negligible * largest) {
          terms_.push_back(
              {place_of({x, row->first.second, row->first.first}), 0, {point, weight}});
          ++surface_terms_;
        }
        ++x;
      }
    }
    if (surface_terms_ > max_terms) {
      throw InputError(
          fmt::format("the surfaces reach more than {} nodes in all; give fewer or smaller ones, "
                      "or a coarser grid",
                      max_terms));
    }
  };
  Scan scan(patches);
  for (Index number = 0; number < patches; ++number, scan.advance(1)) {
    const auto [along, factor] = patch(number);
    largest = std::max(largest, std::abs(factor));
    close_below(along[2].front().cell - 2 * Index{sinc_radius});
    for (const CellWeight& z : along[2]) {
      auto row = open.lower_bound({z.cell, along[1].front().cell});
      for (const CellWeight& y : along[1]) {
        row = open.try_emplace(row, {z.cell, y.cell});
        (row++)->second.add(along[0], factor * z.weight * y.weight);
      }
    }
  }
  close_below(std::numeric_limits<Index>::max());
}

Stage Injection::stage(Index points, Strength strength, const std::vector<FieldId>& factors) {
  const auto key_of = [](const PlacedTerm& placed) { return std::pair(placed.node, placed.field); };
  std::ranges::stable_sort(terms_, {}, key_of);
  const Layout& layout = equation_.stored.layout;
  const Index stride = layout.plane_stride();
  std::vector<SourceNode> nodes;
  std::vector<SourceTerm> terms;
  std::vector<int> planes;
  std::pair<Index, int> last{-1, 0};
  for (const PlacedTerm& placed : std::exchange(terms_, {})) {
    if (std::exchange(last, key_of(placed)) != key_of(placed)) {
      planes.push_back(static_cast<int>(placed.node / stride));
      nodes.push_back({planes.back(), placed.field, placed.node % stride, {std::ssize(terms), 0}});
    }
    terms.push_back(placed.term);
    nodes.back().terms.end = std::ssize(terms);
  }
  const auto launch_shifted = [=, fields = fields_, size = std::ssize(fields_) / groups_,
                               start_table = equation_.tables.add(group_starts_of(nodes, layout)),
                               node_table = equation_.tables.add(nodes),
                               term_table = equation_.tables.add(terms)]<class Real>(
                                  Real, StageCall& call, Index shift) {
    const auto nodes_below = [&](Index z) {
      return std::ranges::lower_bound(planes, z - shift) - planes.begin();
    };
    const Range here{nodes_below(call.planes().begin), nodes_below(call.planes().end)};
    if (here.empty()) {
      return;
    }
    Inject<Real> inject{call.table(node_table) + here.begin, here.size(), call.table(term_table),
                        call.step_table<double>(), static_cast<int>(shift)};
    for (int factor = 0; factor < std::ssize(factors); ++factor) {
      inject.factors[factor] = call.read<Real>(factors[factor]);
    }

    if (start_table.count > 0) {
      const Range own = call.planes().within({shift, 0}).clipped(layout.planes());
      inject.planes = own.within({-shift, 0});
      inject.groups = static_cast<int>(ceil_div(layout.ny, rows_in_group));
      inject.group_starts = call.table(start_table) + own.begin * inject.groups;
    }
    for (Index first = 0; first < std::ssize(fields); first += size) {
      for (int field = 0; field < size; ++field) {
        inject.results[field] = call.write<Real>(fields[first + field]);
      }
      call.launch(inject);
    }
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
  for (const FieldId field : factors) {
    stage.reads.push_back({field});
  }
  for (const FieldId field : fields_) {
    stage.reads.push_back({field});
  }
  return stage;
}

}  // namespace spillway::propagation
