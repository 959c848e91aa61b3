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

}  // namespace

Surroundings::Surroundings(const Settings& settings, const Triple<double>& position)
    : settings_(settings) {
  constexpr Index reach = 2;
  const Grid& grid = settings.domain.grid;
  for (int axis = 0; axis < 3; ++axis) {
    place_[axis] = grid.spans(axis) ? grid.index_at(axis, position[axis]) + 0.5 : 0.5;
  }
  double least_index = HUGE_VAL;
  for (int corner = 0; corner < 8; ++corner) {
    Triple<Index> cell{};
    for (int axis = 0; axis < 3; ++axis) {
      const double side = (corner >> axis & 1) != 0 ? -place_slack : place_slack;
      cell[axis] = static_cast<Index>(std::floor(place_[axis] + side));
    }
    const Matter matter = settings.matter_at(cell);
    if (const double index = settings.index_of(matter, settings.main_frequency);
        corner == 0 || index < least_index) {
      least_index = index;
      cell_ = cell;
      matter_ = matter;
    }
  }
  permittivity_ = settings.medium.permittivity_of(matter_, settings.main_frequency);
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

bool Surroundings::is_alike(const Triple<Index>& cell) const {
  constexpr double small_change = 0.1;
  const Matter other = settings_.matter_at(cell);
  if (other.is_perfect_conductor() || matter_.is_perfect_conductor()) {
    return other.permittivity == matter_.permittivity;
  }
  return std::abs(settings_.medium.permittivity_of(other, settings_.main_frequency) -
                  permittivity_) <= small_change * std::abs(permittivity_) &&
         std::abs(other.permeability / matter_.permeability - 1) <= small_change;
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
