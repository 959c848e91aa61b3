#include "run/survey/batch.hpp"

#include "run/survey/batch_pass.hpp"
#include "run/workload.hpp"

namespace spillway {

Batch::Batch(const Survey& whole, std::vector<Index> own_shots,
             std::unique_ptr<Equation> own_equation, const DeckValue& deck)
    : survey(whole),
      shots(std::move(own_shots)),
      equation(std::move(own_equation)),
      traces(*equation, survey, shots, deck["receivers"]) {
  if (equation->adjoint) {
    equation->adjoint->source = [](Index, Index) { return 0.0; };
  }
}

Workload Batch::workload(const BatchPlan& plan) {
  Workload made = workload_of(*equation, {&traces}, {});
  made.keeps_records = true;
  if (!equation->adjoint) {
    return made;
  }
  // The planner counts a pass that reverses some steps as twice as many, which lean as far. With
  // the layers' adjoint and the sums, those take more than forward steps do.
  constexpr double bytes_over_forward = 1.3;
  constexpr Index launches_over_forward = 2;
  made.step.plane_bytes =
      std::llround(bytes_over_forward * static_cast<double>(made.step.plane_bytes));
  made.step.sweeps *= launches_over_forward;
  BatchArrays arrays(*equation, plan);
  made.arrays = arrays.fields.specs();
  const BatchPass longest(*equation, arrays, traces, {{0, plan.taped_steps}, 0, true, 0},
                          plan.taped_steps);
  made.lean = [lean = longest.lean().joined(made.lean(2 * plan.taped_steps))](Index) {
    return lean;
  };
  made.record_bytes = [bytes = std::max(made.record_bytes(2 * plan.taped_steps),
                                        std::ssize(longest.step_values()))](Index) {
    return bytes;
  };
  return made;
}

}  // namespace spillway
