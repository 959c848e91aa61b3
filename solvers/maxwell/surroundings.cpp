#include "solvers/maxwell/surroundings.hpp"

#include "core/lagrange.hpp"

namespace spillway::maxwell {
namespace {

/// Of a cell: what decimal input may be out by.
constexpr double place_slack = 1e-6;

/// Up to so many of the `allowed` values, around a place among them.
Range values_around(double place, Range allowed, Index most) {
  if (const Index nearest = std::llround(place);
      std::abs(place - static_cast<double>(nearest)) < place_slack && allowed.contains(nearest)) {
    return {nearest, nearest + 1};
  }
  const Index first = static_cast<Index>(std::floor(place)) + 1 - most / 2;
  if (const Range centred{first, first + most}; centred.clipped(allowed) == centred) {
    return centred;
  }
  // A lopsided cubic would magnify the grid's errors.
  const Index count = std::min({most, Index{3}, allowed.size()});
  const Index begin = std::clamp(first, allowed.begin, allowed.end - count);
  return {begin, begin + count};
}

Triple<Index> cell_at(const Triple<double>& place) {
  return {static_cast<Index>(std::floor(place[0])), static_cast<Index>(std::floor(place[1])),
          static_cast<Index>(std::floor(place[2]))};
}

}  // namespace

template <class MatterAt>
Triple<double> Surroundings::fastest_side(const MatterAt& matter_at) const {
  std::array<Triple<double>, 8> sides{};
  for (int corner = 0; corner < 8; ++corner) {
    for (int axis = 0; axis < 3; ++axis) {
      sides[corner][axis] = place_[axis] + ((corner >> axis & 1) != 0 ? -place_slack : place_slack);
    }
  }
  return std::ranges::min(sides, {}, [&](const Triple<double>& place) {
    return settings_.index_of(matter_at(place), settings_.main_frequency);
  });
}

void Surroundings::follow_surface() {
  constexpr double clear_change = 0.3;
  const Grid& grid = settings_.domain.grid;
  const auto stated_at = [&](Triple<double> place) {
    for (int axis = 0; axis < 3; ++axis) {
      const double inside =
          std::clamp(place[axis], place_slack, grid.intervals(axis) - place_slack);
      place[axis] = grid.origin[axis] + inside * grid.spacing[axis];
    }
    return settings_.medium.stated_at(place).value_or(matter_);
  };
  const Matter stated = stated_at(fastest_side(stated_at));
  if (!differ(stated, matter_, clear_change)) {
    return;
  }
  const Triple<double> place = place_;
  const Triple<Index> own = cell_;
  double least_distance = HUGE_VAL;
  for (int number = 0; number < 27; ++number) {
    const Triple<Index> cell{own[0] + number % 3 - 1, own[1] + number / 3 % 3 - 1,
                             own[2] + number / 9 - 1};
    Triple<double> nearest{};
    double distance = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const auto low = static_cast<double>(cell[axis]);
      nearest[axis] = std::clamp(place[axis], low, low + 1);
      distance = std::hypot(distance, (nearest[axis] - place[axis]) * grid.spacing[axis]);
    }
    if (const Matter matter = settings_.matter_at(cell);
        distance < least_distance && !differ(stated, matter, clear_change)) {
      least_distance = distance;
      place_ = nearest;
      cell_ = cell;
      matter_ = matter;
    }
  }
}

Surroundings::Surroundings(const Settings& settings, const Triple<double>& position)
    : settings_(settings) {
  constexpr Index reach = 2;
  const Grid& grid = settings.domain.grid;
  for (int axis = 0; axis < 3; ++axis) {
    place_[axis] = grid.spans(axis) ? grid.index_at(axis, position[axis]) + 0.5 : 0.5;
  }
  cell_ = cell_at(fastest_side(
      [&](const Triple<double>& place) { return settings.matter_at(cell_at(place)); }));
  matter_ = settings.matter_at(cell_);
  follow_surface();
  for (int axis = 0; axis < 3; ++axis) {
    const auto cells_towards = [&](Index side) {
      Triple<Index> next = cell_;
      do {
        next[axis] += side;
      } while (std::abs(next[axis] - cell_[axis]) <= reach && is_alike(next));
      return std::abs(next[axis] - cell_[axis]) - 1;
    };
    runs_[axis] = {cell_[axis] - cells_towards(-1), cell_[axis] + 1 + cells_towards(1)};
  }
}

/// By more than that part of the lesser.
bool Surroundings::differ(const Matter& a, const Matter& b, double by) const {
  if (a.is_perfect_conductor() || b.is_perfect_conductor()) {
    return a.permittivity != b.permittivity;
  }
  const auto one = settings_.medium.permittivity_of(a, settings_.main_frequency);
  const auto other = settings_.medium.permittivity_of(b, settings_.main_frequency);
  return std::norm(one - other) > by * by * std::min(std::norm(one), std::norm(other)) ||
         std::abs(a.permeability - b.permeability) > by * std::min(a.permeability, b.permeability);
}

bool Surroundings::is_alike(const Triple<Index>& cell) const {
  constexpr double small_change = 0.1;
  return !differ(settings_.matter_at(cell), matter_, small_change);
}

bool Surroundings::are_alike(const Triple<Range>& cells) const {
  for (Index z = cells[2].begin; z < cells[2].end; ++z) {
    for (Index y = cells[1].begin; y < cells[1].end; ++y) {
      for (Index x = cells[0].begin; x < cells[0].end; ++x) {
        if (!is_alike({x, y, z})) {
          return false;
        }
      }
    }
  }
  return true;
}

Range Surroundings::values_along(int axis, bool on_nodes, bool magnetic) const {
  const Range run = runs_[axis];
  if (!on_nodes) {
    return run;
  }
  // E along a surface is the same on both sides, but H across one jumps with the permeability.
  const auto jumps_at = [&](Index beyond) {
    Triple<Index> cell = cell_;
    cell[axis] = beyond;
    const double ratio = settings_.matter_at(cell).permeability / matter_.permeability;
    return magnetic && run.size() > 1 && std::abs(ratio - 1) > 0.1;
  };
  return {run.begin + (jumps_at(run.begin - 1) ? 1 : 0), run.end + (jumps_at(run.end) ? 0 : 1)};
}

PointWeights Surroundings::weights(const Triple<bool>& on_nodes, bool magnetic) const {
  PointWeights along;
  for (const Index most : {4, 2}) {
    Triple<Range> cells;
    for (int axis = 0; axis < 3; ++axis) {
      const bool nodes = on_nodes[axis] && settings_.domain.grid.spans(axis);
      const double place = place_[axis] - (nodes ? 0 : 0.5);
      const Range values = values_around(place, values_along(axis, nodes, magnetic), most);
      along[axis].clear();
      for (int i = 0; i < values.size(); ++i) {
        along[axis].push_back(
            {values.begin + i, lagrange_weight(i, static_cast<int>(values.size()),
                                               place - static_cast<double>(values.begin))});
      }
      cells[axis] = {std::min(values.begin, cell_[axis]),
                     std::max(values.end - (nodes ? 1 : 0), cell_[axis] + 1)};
    }
    if (are_alike(cells)) {
      break;
    }
  }
  return along;
}

}  // namespace spillway::maxwell
