#include "solvers/elastic/point.hpp"

#include "core/lagrange.hpp"
#include "core/vectors.hpp"
#include "solvers/propagation/sinc.hpp"

namespace spillway::elastic {
namespace {

constexpr double slack = 1e-6;

template <class Test>
bool all_in(const Triple<Range>& box, const Test& test) {
  for (Index z = box[2].begin; z < box[2].end; ++z) {
    for (Index y = box[1].begin; y < box[1].end; ++y) {
      for (Index x = box[0].begin; x < box[0].end; ++x) {
        if (!test(Triple<Index>{x, y, z})) {
          return false;
        }
      }
    }
  }
  return true;
}

/// Of those in `within` that are up to `reach` from a `place` along each axis, and pass a test.
template <class Test>
std::optional<Triple<Index>> nearest(const Triple<double>& place, double reach,
                                     Triple<Range> within, const Test& test) {
  for (int axis = 0; axis < 3; ++axis) {
    within[axis] =
        within[axis].clipped({std::llround(std::ceil(place[axis] - reach - slack)),
                              std::llround(std::floor(place[axis] + reach + slack)) + 1});
  }
  std::optional<Triple<Index>> found;
  double least = HUGE_VAL;
  all_in(within, [&](const Triple<Index>& node) {
    Triple<double> offset{};
    for (int axis = 0; axis < 3; ++axis) {
      offset[axis] = static_cast<double>(node[axis]) - place[axis];
    }
    if (length_of(offset) < least - slack && test(node)) {
      least = length_of(offset);
      found = node;
    }
    return true;
  });
  return found;
}

Triple<double> place_in(const Grid& grid, const Triple<double>& position) {
  Triple<double> place{};
  for (int axis = 0; axis < 3; ++axis) {
    place[axis] = grid.spans(axis) ? grid.index_at(axis, position[axis]) : 0;
  }
  return place;
}

/// A cell that a surface only grazes may take the matter beyond it.
template <class Test>
std::optional<Triple<Index>> nearest_node(const Grid& grid, const Triple<double>& place,
                                          const Test& test) {
  constexpr double reach = 1.5;
  return nearest(place, reach, {Range{0, grid.shape[0]}, {0, grid.shape[1]}, {0, grid.shape[2]}},
                 test);
}

/// A sinc where there is room for one, or else a polynomial through as many values on each side.
/// Values beside a cut are rough, so fewer are extrapolated there than to a face.
std::vector<CellWeight> weights_among(Range values, double place, bool ends_at_cut) {
  const auto below = static_cast<Index>(std::floor(place));
  const Index room = std::min(below + 1 - values.begin, values.end - 1 - below);
  const bool is_on_value = std::abs(place - std::round(place)) < 1e-9;
  if (room >= sinc_radius || (is_on_value && values.contains(std::llround(place)))) {
    return sinc_weights(place);
  }
  const double within =
      std::clamp(place, static_cast<double>(values.begin - 1), static_cast<double>(values.end));
  const bool is_far =
      std::abs(within - std::clamp(within, static_cast<double>(values.begin),
                                   static_cast<double>(values.end - 1))) > 0.5 + slack;
  const Index usual = room > 0 || !ends_at_cut ? 4 : (is_far ? 2 : 3);
  const Index count = std::min(std::max(2 * room, usual), values.size());
  const Index first = std::clamp(below + 1 - count / 2, values.begin, values.end - count);
  std::vector<CellWeight> weights;
  weights.reserve(count);
  for (int i = 0; i < count; ++i) {
    weights.push_back({first + i, lagrange_weight(i, static_cast<int>(count),
                                                  within - static_cast<double>(first))});
  }
  return weights;
}

}  // namespace

bool is_near_dense(const Grid& grid, const NodeReader& nodes, const Triple<double>& position) {
  return nearest_node(grid, place_in(grid, position),
                      [&](const Triple<Index>& node) { return nodes.at(node).is_dense(); })
      .has_value();
}

Point::Point(const Settings& settings, const Triple<double>& position, bool seeks_solid)
    : settings_(settings), place_(place_in(settings.domain.grid, position)) {
  const Grid& grid = settings.domain.grid;
  const auto matter_of = [&](const Node& node) { return settings.nodes.at(node).matter(); };
  if (settings.medium.inventory.has_only(Matter::solid) ||
      (seeks_solid && nearest_node(grid, place_, [&](const Node& node) {
         return matter_of(node) == Matter::solid;
       }))) {
    matter_ = Matter::solid;
  } else if (const auto node = nearest_node(
                 grid, place_, [&](const Node& one) { return matter_of(one) != Matter::empty; })) {
    matter_ = matter_of(*node);
  }
}

bool Point::is_own(const Node& value, const Triple<bool>& staggered) const {
  Triple<Range> nodes;
  for (int axis = 0; axis < 3; ++axis) {
    nodes[axis] = {value[axis], value[axis] + (staggered[axis] ? 2 : 1)};
  }
  // A velocity across an interface belongs to both sides.
  const bool needs_all = std::ranges::count(staggered, true) != 1;
  return needs_all == all_in(nodes, [&](const Node& node) {
           return (settings_.nodes.at(node).matter() == matter_) == needs_all;
         });
}

std::optional<Triple<Range>> Point::own_box(const Triple<double>& place,
                                            const Triple<Range>& within,
                                            const Triple<bool>& staggered) const {
  const auto test = [&](const Node& value) { return is_own(value, staggered); };
  const std::optional<Node> seed = nearest(place, 2, within, test);
  if (!seed) {
    return std::nullopt;
  }
  Triple<Range> box;
  std::array<bool, face_count> grows{};
  for (int axis = 0; axis < 3; ++axis) {
    box[axis] = {(*seed)[axis], (*seed)[axis] + 1};
    // A point that lies on a value needs no others, which would only hem the box in.
    grows[2 * axis] = grows[2 * axis + 1] =
        std::abs(place[axis] - static_cast<double>((*seed)[axis])) > 1e-9;
  }
  // The first turn grows it only towards the place.
  for (int turn = 0; std::ranges::count(grows, true) > 0; ++turn) {
    for (int face = 0; face < face_count; ++face) {
      const int axis = face / 2;
      const Index next = face % 2 == 0 ? box[axis].begin - 1 : box[axis].end;
      if (turn == 0 && (face % 2 == 0) != (place[axis] < static_cast<double>((*seed)[axis]))) {
        continue;
      }
      Triple<Range> side = box;
      side[axis] = {next, next + 1};
      grows[face] = grows[face] && within[axis].contains(next) && all_in(side, test);
      if (grows[face]) {
        box[axis] = {std::min(box[axis].begin, next), std::max(box[axis].end, next + 1)};
      }
    }
  }
  return box;
}

PointWeights Point::weights(const Triple<bool>& staggered) const {
  const Domain& domain = settings_.domain;
  Triple<double> place{};
  Triple<Range> within;
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_between = staggered[axis] && domain.grid.spans(axis);
    const auto beyond = [&](int face, Index closed) {
      return domain.faces[face].thickness > 0 ? domain.faces[face].thickness - domain.rim : closed;
    };
    place[axis] = place_[axis] - (is_between ? 0.5 : 0);
    const auto below = static_cast<Index>(std::floor(place[axis]));
    within[axis] = Range{below + 1 - sinc_radius, below + 1 + sinc_radius}.clipped(
        {-beyond(2 * axis, 0),
         domain.grid.shape[axis] + beyond(2 * axis + 1, is_between ? -1 : 0)});
  }
  const std::optional<Triple<Range>> box =
      settings_.medium.inventory.has_only(matter_) ? within : own_box(place, within, staggered);
  PointWeights along;
  for (int axis = 0; axis < 3 && box && matter_ != Matter::empty; ++axis) {
    const Range values = (*box)[axis];
    const bool ends_at_cut = place[axis] < static_cast<double>(values.begin)
                                 ? values.begin > within[axis].begin
                                 : values.end < within[axis].end;
    along[axis] = weights_among(values, place[axis], ends_at_cut);
    for (CellWeight& part : along[axis]) {
      part.cell += domain.margin()[axis];
    }
  }
  return along;
}

}  // namespace spillway::elastic
