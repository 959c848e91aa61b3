#include "run/survey/batch_arrays.hpp"

namespace spillway {

BatchArrays::BatchArrays(const Equation& equation, const BatchPlan& plan) : fields(equation) {
  if (const std::optional<Adjoint>& adjoint = equation.adjoint) {
    forward = concatenated({{adjoint->next, adjoint->now}, adjoint->memories});
    for (const FieldId field : forward) {
      fields.make_temporary(field);
      working.push_back(fields.array_of(field));
    }
    tape = {working[0], working[1]};
    for (Index step = 0; step < plan.taped_steps; ++step) {
      tape.push_back(fields.add_array(adjoint->now, Role::temporary));
    }
    stored.resize(plan.stored_states);
    for (Index room = 0; room < plan.stored_states; ++room) {
      for (std::size_t i = 0; i < forward.size(); ++i) {
        stored[room].push_back(fields.add_array(
            forward[i], Role::state, room > 0 ? std::optional(stored[0][i]) : std::nullopt));
      }
    }
  }
  for (FieldId field = 0; field < std::ssize(equation.fields()); ++field) {
    if (equation.fields()[field].is_saved() && std::ranges::count(forward, field) == 0) {
      lasting.push_back(field);
    }
  }
}

void BatchArrays::rewind() {
  for (std::size_t i = 0; i < forward.size(); ++i) {
    fields.lend(forward[i], working[i]);
  }
}

}  // namespace spillway
