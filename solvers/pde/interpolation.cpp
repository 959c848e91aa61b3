#include "solvers/pde/interpolation.hpp"

#include <cmath>
#include <numeric>

#include "core/lagrange.hpp"

namespace spillway::pde {

InterpolatedEquation::InterpolatedEquation(const System& system, const Faces& faces,
                                           const Clock& run_clock)
    : Equation(StoredGrid(system.grid(), system.periodic), run_clock), order_(system.scheme.order) {
  for (int face = 0; face < face_count; ++face) {
    closed_[face] = faces.is_closed(face);
    for (FieldId field = 0; closed_[face] && field < std::ssize(system.variables); ++field) {
      const Condition& own = system.variables[field].faces[face];
      if (own.given == Condition::Given::value && system.terms[own.datum].is_plain()) {
        fixed_values_.try_emplace({field, face}, system.terms.text_of(own.datum),
                                  std::vector<std::string>{"x", "y", "z", "t"});
      }
    }
  }
}

PointWeights InterpolatedEquation::weights_at(FieldId field, const Triple<double>& position) const {
  PointWeights along;
  for (int axis = 0; axis < 3; ++axis) {
    const auto cells = static_cast<int>(grid().shape[axis]);
    const int count = std::min(order_, cells);
    const double place = grid().index_at(axis, position[axis]);
    int first = static_cast<int>(std::floor(place + 1 - count / 2.0));
    first = closed_[2 * axis] ? std::max(first, 0) : first;
    first = closed_[2 * axis + 1] ? std::min(first, cells - count) : first;
    for (int i = 0; i < count; ++i) {
      const Axis::Image image = values_along(field, axis).fold(first + i);
      along[axis].push_back(
          {image.index, lagrange_weight(i, count, place - first) * (image.negated ? -1 : 1)});
    }
  }
  return along;
}

/// Between a fixed face and the first centre, what the cells miss of the face's value fades in.
std::optional<CellProbe> InterpolatedEquation::cell_probe(FieldId field, Index receiver) const {
  const Triple<double>& position = receivers.positions[receiver];
  const auto share_of = [&](int face) {
    const double place = grid().index_at(face / 2, position[face / 2]);
    const double beyond =
        face % 2 == 0 ? -place : place + 1 - static_cast<double>(grid().shape[face / 2]);
    return fixed_values_.contains({field, face}) ? std::min(2 * beyond, 1.0) : 0;
  };
  const int face = std::ranges::max(std::array{0, 1, 2, 3, 4, 5}, {}, share_of);
  const double share = share_of(face);
  if (share <= 0) {
    return std::nullopt;
  }
  const int axis = face / 2;
  Triple<double> on_face = position;
  on_face[axis] = place_of_face(grid(), face);
  PointWeights along = weights_at(field, position);
  const PointWeights at_face = weights_at(field, on_face);
  for (const CellWeight& part : at_face[axis]) {
    along[axis].push_back({part.cell, -share * part.weight});
  }
  CellProbe probe;
  std::vector<double> weights;
  for (const CellWeight& z : along[2]) {
    for (const CellWeight& y : along[1]) {
      for (const CellWeight& x : along[0]) {
        probe.cells.push_back({x.cell, y.cell, z.cell});
        weights.push_back(x.weight * y.weight * z.weight);
      }
    }
  }
  probe.read = [=, this, &datum = fixed_values_.at({field, face})](std::span<const double> values,
                                                                   Index step) {
    const std::span place(on_face);
    const std::array time{clock.sample_time(step)};
    double value = 0;
    datum.evaluate({place.subspan(0, 1), place.subspan(1, 1), place.subspan(2, 1)}, {&value, 1},
                   time);
    return std::inner_product(weights.begin(), weights.end(), values.begin(), share * value);
  };
  return probe;
}

}  // namespace spillway::pde
