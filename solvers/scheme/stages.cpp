#include "solvers/scheme/stages.hpp"

namespace spillway {

SweepGrid sweep_grid_of(const StoredGrid& stored, unsigned watched_faces) {
  const Layout& layout = stored.layout;
  SweepGrid grid{{layout.nx, layout.ny, layout.nz}, layout.pitch, watched_faces};
  for (int axis = 0; axis < 3; ++axis) {
    grid.storage_axis[axis] = layout.storage_axis(axis);
    grid.first_position[axis] = stored.grid.centre(axis, -stored.margin[axis]);
    grid.spacing[axis] = stored.grid.spacing[axis];
    if (stored.periodic[axis]) {
      grid.watched_faces &= ~(3U << (2 * layout.storage_axis(axis)));
    }
  }
  return grid;
}

Operand input_operand(const StageCall& call, const Equation& equation, FieldId field) {
  const PlaneRing<const unsigned char> bytes = call.read<unsigned char>(field);
  return {{const_cast<unsigned char*>(bytes.base), bytes.stride, bytes.first, bytes.slots},
          equation.layout_of(field).axes};
}

Operand output_operand(const StageCall& call, const Equation& equation, FieldId field) {
  return {call.write<unsigned char>(field), equation.layout_of(field).axes};
}

std::vector<FieldRead> StarFields::reads(int radius) const {
  std::vector<FieldRead> all{{values, Reach::star(radius)}};
  if (labels) {
    all.push_back({*labels, Reach::star(radius).of_labels()});
  }
  for (const FieldId input : inputs) {
    all.push_back({input});
  }
  return all;
}

Stage moments_stage(Equation& equation, FieldId field) {
  const StoredGrid& stored = equation.stored;
  equation.blow_up.fields.push_back(field);
  return with_real(stored.grid.precision, [&]<class Real>(Real) {
    return tally_stage(stored, stored.edges(), {field},
                       [&limit = equation.blow_up.limit](StageCall& call) {
                         return Moments<Real>{std::min(limit(call.steps().begin), largest_moment)};
                       });
  });
}

}  // namespace spillway
