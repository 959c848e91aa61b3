#include "solvers/equation.hpp"

#include <cmath>

namespace spillway {

Equation::Equation(const StoredGrid& stored_grid, const Clock& run_clock)
    : stored(stored_grid),
      clock(run_clock),
      phases{{.end = {[steps = clock.steps](Index) { return steps; }, clock.steps}}} {}

FieldId Equation::add_field(FieldSpec field) {
  const bool can_be_shown =
      field.lifetime != Lifetime::temporary && field.lifetime != Lifetime::carried &&
      field.lifetime != Lifetime::view && field.element == Element::real && !field.window;
  if (!can_be_shown) {
    field.shown = Shown::never;
  } else if (field.lifetime == Lifetime::constant && field.shown == Shown::by_default) {
    field.shown = Shown::on_request;
  }
  if (field.values && field.values->volume->shape() != stored.shape) {
    throw std::logic_error("the values of " + field.name + " lack the stored grid's shape");
  }
  layouts_.emplace_back(field, stored);
  fields_.push_back(std::move(field));
  return static_cast<FieldId>(fields_.size()) - 1;
}

std::vector<FieldId> Equation::shown_fields(bool by_default) const {
  std::vector<FieldId> shown;
  for (FieldId field = 0; field < std::ssize(fields_); ++field) {
    if (fields_[field].shown == Shown::by_default ||
        (fields_[field].shown == Shown::on_request && !by_default)) {
      shown.push_back(field);
    }
  }
  return shown;
}

void Equation::check_operands(const std::vector<FieldId>& inputs, std::span<const Reach> reads,
                              const std::vector<FieldId>& outputs, int output_count,
                              Index real_bytes) const {
  if (inputs.size() != reads.size() || std::ssize(outputs) != output_count) {
    throw std::logic_error("a stage has more or fewer fields than its update");
  }
  const auto check = [&](FieldId field, Index value_bytes) {
    if (layout_of(field).value_bytes != value_bytes || fields_[field].window) {
      throw std::logic_error(fields_[field].name + " has a window, or not its update's type");
    }
  };
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    check(inputs[i], reads[i].labels ? Index{sizeof(Label)} : real_bytes);
  }
  for (const FieldId output : outputs) {
    check(output, real_bytes);
  }
}

Axis Equation::values_along(FieldId field, int axis) const {
  Axis values = layout_of(field).axes[stored.layout.storage_axis(axis)];
  values.ends = stored.periodic[axis] ? Axis::Ends::periodic : values.ends;
  return values;
}

PointWeights Equation::weights_at(FieldId field, const Triple<double>& position) const {
  PointWeights along;
  for (int axis = 0; axis < 3; ++axis) {
    if (!grid().spans(axis)) {
      along[axis] = {{0, 1}};
      continue;
    }
    const double place = grid().index_at(axis, position[axis]) +
                         static_cast<double>(stored.margin[axis]) +
                         0.5 * layout_of(field).other_side[stored.layout.storage_axis(axis)];
    const double below = std::floor(place);
    const auto part = [&](int step, double weight) {
      const Axis::Image image = values_along(field, axis).fold(static_cast<int>(below) + step);
      return CellWeight{image.index, image.negated ? -weight : weight};
    };
    along[axis] = {part(0, 1 - (place - below)), part(1, place - below)};
  }
  return along;
}

}  // namespace spillway
