#include "solvers/scheme/field.hpp"

#include "io/field/resampled_volume.hpp"
#include "io/field/shared_volume.hpp"

namespace spillway {
namespace {

Index bytes_of_element(Element element, Precision precision) {
  if (element == Element::real) {
    return value_bytes(precision);
  }
  return element == Element::label ? sizeof(Label) : sizeof(double);
}

Axis axis_of(const FieldSpec& field, const StoredGrid& stored, int axis) {
  const Edges edges = stored.edges();
  const int extent = edges.extent(axis);
  if (extent == 1 || edges.periodic[axis]) {
    return {extent, axis == 2 && extent > 1 ? Axis::Ends::ghosts : Axis::Ends::periodic};
  }
  const bool on_nodes = (stored.grid.centring == Centring::node) != field.staggered[axis];
  if (on_nodes && !stored.has_end_nodes) {
    throw std::logic_error(field.name + " is staggered, which needs StoredGrid::staggered");
  }
  const unsigned odd = field.odd_faces >> (2 * axis);
  return {!on_nodes && stored.has_end_nodes ? extent - 1 : extent,
          on_nodes ? Axis::Ends::mirror_through : Axis::Ends::mirror_beyond, (odd & 1U) != 0,
          (odd & 2U) != 0};
}

}  // namespace

std::unique_ptr<Volume> into_layers(std::shared_ptr<Volume> values, const StoredGrid& stored) {
  Triple<double> before{};
  for (int axis = 0; axis < 3; ++axis) {
    before[axis] = -static_cast<double>(stored.margin[axis]);
  }
  return resampled(std::make_unique<SharedVolume>(std::move(values)), stored.shape, before,
                   {1, 1, 1});
}

FieldLayout::FieldLayout(const FieldSpec& field, const StoredGrid& stored)
    : planes(field.window ? (*field.window)[2] : stored.layout.planes()),
      rows(field.components * (field.window ? (*field.window)[1].size() : stored.layout.ny)),
      columns(field.window ? (*field.window)[0].size() : stored.layout.nx),
      pitch(field.window ? columns : stored.layout.pitch),
      value_bytes(bytes_of_element(field.element, stored.grid.precision)),
      axes{axis_of(field, stored, 0), axis_of(field, stored, 1), axis_of(field, stored, 2)} {
  for (int axis = 0; axis < 3; ++axis) {
    if (field.staggered[axis] && stored.edges().extent(axis) > 1) {
      other_side[axis] = stored.grid.centring == Centring::cell ? 1 : -1;
      if (const int user_axis = stored.layout.user_axis[axis]; field.is_cubic) {
        cubic_axis = axis;
        has_high_layer =
            stored.shape[user_axis] > stored.margin[user_axis] + stored.grid.shape[user_axis];
      }
    }
  }
}

Reach FieldLayout::reach_on_grid() const {
  Reach reach{.corners = true};
  for (int axis = 0; axis < 3; ++axis) {
    (other_side[axis] > 0 ? reach.up : reach.down)[axis] = std::abs(other_side[axis]);
  }
  if (cubic_axis >= 0) {
    // The first nodes read further up too, but tiles keep those planes together.
    reach.down[cubic_axis] = has_high_layer ? 2 : 4;
    reach.up[cubic_axis] = 1;
  }
  return reach;
}

}  // namespace spillway
