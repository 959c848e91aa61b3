#include "run/field_arrays.hpp"

#include <set>

namespace spillway {
namespace {

Role role_of(Lifetime lifetime) {
  if (lifetime == Lifetime::constant) {
    return Role::read_only;
  }
  return lifetime == Lifetime::temporary ? Role::temporary : Role::state;
}

/// A read that goes as far down as up finds its mirror image among the planes that it declares,
/// unless the last plane lies beyond the face.
Index face_planes_of(const Reach& reach, const Axis& values, int stored_planes) {
  const bool has_mirrors =
      values.ends == Axis::Ends::mirror_beyond || values.ends == Axis::Ends::mirror_through;
  const bool is_even = reach.down[2] == reach.up[2] && values.count == stored_planes;
  return !has_mirrors || is_even || reach.is_own_cell() ? 1
                                                        : std::max(reach.down[2], reach.up[2]) + 2;
}

/// A mirror turns a read one way into one the other way, and a last row that lies beyond the face
/// sees the one before it.
Index rows_reached(const Reach& reach, const Axis& values, int stored_rows) {
  const bool overhangs = values.count < stored_rows && !reach.is_own_cell();
  return std::max(reach.down[1], reach.up[1]) + (overhangs ? 2 : 0);
}

void check_step(const Equation& equation, const Phase& phase) {
  const auto require = [&](bool holds, FieldId field, const char* otherwise) {
    if (!holds) {
      throw std::logic_error(equation.fields()[field].name + otherwise);
    }
  };
  const auto lifetime = [&](FieldId field) { return equation.fields()[field].lifetime; };
  const Range planes = equation.stored.layout.planes();
  const auto has_window = [&](FieldId field) {
    return equation.fields()[field].window.has_value();
  };
  const bool is_periodic = equation.stored.edges().periodic[2];
  for (const auto& [one, other] : phase.swaps) {
    const bool are_state = lifetime(one) == Lifetime::state && lifetime(other) == Lifetime::state;
    require(are_state && !has_window(one) && !has_window(other) &&
                equation.layout_of(one).plane_bytes() == equation.layout_of(other).plane_bytes(),
            one, " can only swap with a field of state that is stored alike");
  }
  std::set<FieldId> written;
  for (const Stage& stage : phase.step) {
    for (const FieldRead& read : stage.reads) {
      require(lifetime(read.field) != Lifetime::temporary || written.contains(read.field),
              read.field, " is temporary, but a step reads it before it writes all of it");
    }
    const bool is_whole = stage.covers(planes);
    for (const FieldId field : stage.writes) {
      require(!is_periodic || stage.planes.clipped(equation.layout_of(field).planes) == planes,
              field, " is written in only some planes, which periodic ghosts would miss");
      require(lifetime(field) != Lifetime::constant, field, " is constant, but a stage writes it");
      require(is_whole || !stage.needs_second_array(field), field,
              " is read beyond the own cell by a stage that overwrites only some of it");
      if (is_whole) {
        written.insert(field);
      }
    }
  }
}

}  // namespace

FieldArrays::FieldArrays(const Equation& equation, bool fused)
    : equation_(&equation), second_(equation.fields().size()) {
  for (const FieldSpec& field : equation.fields()) {
    const auto id = static_cast<FieldId>(present_.size());
    const bool has_array = field.lifetime != Lifetime::result && field.lifetime != Lifetime::view &&
                           !field.borrows_from && !(fused && field.lifetime == Lifetime::temporary);
    present_.push_back(has_array ? add_array(id, role_of(field.lifetime)) : -1);
  }
  for (const Phase& phase : equation.phases) {
    check_step(equation, phase);
    for (const Stage& stage : phase.stages(fused)) {
      for (const FieldId field : stage.writes) {
        if (stage.needs_second_array(field)) {
          give_second(field);
        }
      }
    }
  }
  // Fields that trade arrays must be alike, however long the chain of trades.
  for (std::size_t round = 0; round < present_.size(); ++round) {
    for (const Phase& phase : equation.phases) {
      for (const auto& [one, other] : phase.swaps) {
        if (second_[one] || second_[other]) {
          give_second(one);
          give_second(other);
        }
      }
    }
  }
}

void FieldArrays::give_second(FieldId field) {
  if (!second_[field]) {
    second_[field] = add_array(field, Role::temporary);
  }
}

ArrayId FieldArrays::add_array(FieldId field, Role role, std::optional<ArrayId> shares_ring_of) {
  const FieldLayout& layout = equation_->layout_of(field);
  const FieldSpec& spec = equation_->fields()[field];
  // State in every plane of a periodic axis needs ghosts, whatever part of each it has.
  const bool is_stepped = spec.lifetime == Lifetime::state || spec.lifetime == Lifetime::carried;
  const bool wraps = equation_->stored.edges().periodic[2] && is_stepped &&
                     layout.planes == equation_->stored.layout.planes();
  specs_.push_back({role, layout.plane_bytes(),
                    spec.window && !wraps ? std::optional(layout.planes) : std::nullopt,
                    shares_ring_of});
  return static_cast<ArrayId>(specs_.size()) - 1;
}

ArrayId FieldArrays::array_of(FieldId field) const {
  const FieldSpec& spec = equation_->fields()[field];
  if (spec.borrows_from) {
    return second_[*spec.borrows_from].value();
  }
  const bool stands_in =
      spec.lifetime == Lifetime::result || (spec.lifetime == Lifetime::view && present_[field] < 0);
  return present_[stands_in ? spec.lies_in : field];
}

std::vector<ArrayUse> FieldArrays::reads_of(const Stage& stage) const {
  std::vector<ArrayUse> uses;
  uses.reserve(stage.reads.size() + stage.writes.size());
  for (const auto& [field, reach, face_planes] : stage.reads) {
    const Array<Axis, 3>& axes = equation_->layout_of(field).axes;
    const Layout& layout = equation_->stored.layout;
    uses.push_back({array_of(field), false, reach.down[2], reach.up[2],
                    std::max(face_planes, face_planes_of(reach, axes[2], layout.nz)),
                    rows_reached(reach, axes[1], layout.ny)});
  }
  return uses;
}

std::vector<ArrayUse> FieldArrays::take(const Stage& stage) {
  std::vector<ArrayUse> uses = reads_of(stage);
  for (const FieldId field : stage.writes) {
    if (stage.needs_second_array(field)) {
      std::swap(present_[field], second_[field].value());
    }
    uses.push_back({array_of(field), true});
  }
  return uses;
}

void FieldArrays::end_step(const Phase& phase) {
  for (const auto& [one, other] : phase.swaps) {
    std::swap(present_[one], present_[other]);
    std::swap(second_[one], second_[other]);
  }
}

std::vector<std::vector<ArrayUse>> FieldArrays::bring_home() {
  std::vector<std::vector<ArrayUse>> copies;
  for (std::size_t field = 0; field < present_.size(); ++field) {
    if (second_[field] && specs_[*second_[field]].role == Role::state) {
      copies.push_back({{present_[field]}, {*second_[field], true}});
      std::swap(present_[field], *second_[field]);
    }
  }
  return copies;
}

Index FieldArrays::cost_of(const Stage& stage, std::span<const ArrayUse> uses) const {
  double bytes = 0;
  for (const ArrayUse& use : uses) {
    const ArraySpec& array = specs_[use.array];
    const Range planes = stage.planes.clipped(equation_->stored.layout.planes());
    const double part = array.planes ? static_cast<double>(array.planes->clipped(planes).size()) /
                                           static_cast<double>(std::max<Index>(planes.size(), 1))
                                     : stage.coverage;
    bytes += static_cast<double>(array.plane_bytes) * part;
  }
  return std::max<Index>(std::llround(bytes), 1);
}

}  // namespace spillway
