#include "solvers/pde/stepping.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solvers/pde/fusion.hpp"

namespace spillway::pde {
namespace {

using Role = Slot::Role;

/// Makes each field as a kernel first needs it.
class Fields {
 public:
  Fields(Equation& equation, const Model& model) : equation_(equation), model_(model) {
    for (const Variable& variable : model.system.variables) {
      equation.add_field({.name = variable.name,
                          .shown = variable.is_velocity ? Shown::on_request : Shown::by_default,
                          .values = variable.start->values(),
                          .odd_faces = odd_faces_of(variable.term),
                          .saved_name = "field_" + variable.name});
    }
  }

  /// Outside the first turn's inputs and the last one's outputs, a variable's values are trials.
  FieldId of(Slot slot, bool is_state) {
    const Term* term = slot.role == Role::term ? &model_.system.terms[slot.index] : nullptr;
    if (slot.role == Role::base || (slot.role == Role::sum && is_state)) {
      return slot.index;  // The first turn gives its sum no weight.
    }
    if (term != nullptr && term->kind == Kind::variable && is_state) {
      return term->index;
    }
    const std::pair key(slot.role, slot.index);
    if (!made_.contains(key)) {
      made_[key] = equation_.add_field(term != nullptr ? spec_of(slot.index) : working_spec(slot));
    }
    return made_[key];
  }

 private:
  unsigned odd_faces_of(TermId term) const {
    unsigned faces = 0;
    for (int face = 0; face < face_count; ++face) {
      const int own = model_.layout.user_face(face);
      faces |= !model_.faces.is_closed(own) && model_.faces.is_odd(term, own) ? 1U << face : 0U;
    }
    return faces;
  }

  FieldSpec working_spec(Slot slot) const {
    return {.name = (slot.role == Role::sum ? "sum for " : "rate of ") +
                    model_.system.variables[slot.index].name,
            .lifetime = Lifetime::temporary};
  }

  FieldSpec spec_of(TermId id) {
    const Term& term = model_.system.terms[id];
    if (term.kind == Kind::input) {
      const Input& input = model_.system.inputs[term.index];
      return {.name = input.name, .lifetime = Lifetime::constant, .values = input.values.values()};
    }
    const std::string name = term.kind == Kind::variable
                                 ? "trial " + model_.system.variables[term.index].name
                                 : fmt::format("term {}", ++terms_made_);
    const auto constant = model_.storage.constants.find(id);
    if (constant == model_.storage.constants.end()) {
      return {.name = name, .lifetime = Lifetime::temporary, .odd_faces = odd_faces_of(id)};
    }
    return {.name = name,
            .lifetime = Lifetime::constant,
            .shown = Shown::never,
            .values = constant->second.values()};
  }

  Equation& equation_;
  const Model& model_;
  std::map<std::pair<Role, int>, FieldId> made_;
  int terms_made_ = 0;
};

}  // namespace

void declare_stepping(Equation& equation, const Model& model) {
  Fields fields(equation, model);
  const std::vector<Kernel> kernels = kernels_of(model.system, model.storage);
  const std::vector<Turn> turns = turns_of(model.system.scheme.method);
  std::map<std::pair<const Kernel*, Combination>, KernelStages> made;
  std::vector<PlacedKernel> step;
  for (const Turn& turn : turns) {
    for (const Kernel& kernel : kernels) {
      const Combination combination =
          kernel.variables.empty() ? Combination::step : turn.combination;
      const KernelStages& stages =
          made.try_emplace({&kernel, combination}, equation, model, kernel, combination)
              .first->second;
      std::vector<FieldId> inputs;
      std::vector<FieldId> outputs;
      for (const Slot slot : stages.code().arguments.inputs) {
        inputs.push_back(fields.of(slot, &turn == &turns.front()));
      }
      for (const Slot slot : stages.code().outputs) {
        outputs.push_back(fields.of(slot, &turn == &turns.back()));
      }
      equation.add_stage(stages.stage(turn, inputs, outputs));
      step.push_back({stages, inputs, outputs});
    }
  }
  offer_fused_step(equation, step);
}

}  // namespace spillway::pde
