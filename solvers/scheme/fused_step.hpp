#pragma once

#include "kernels/cells_ahead.hpp"
#include "kernels/wired_star.hpp"
#include "solvers/scheme/stages.hpp"

// A step that is declared with its wiring gets its stages, and a fused stage too where that pays.
namespace spillway {

/// A stage for a FusedSweep with a field in each slot, which has no `launch` yet. There is none
/// unless each field's faces are even mirrors or periodic, and only temporaries stay on chip.
std::optional<Stage> fused_stage(const Equation& equation, const Wiring& wiring,
                                 const std::vector<FieldId>& fields);

/// The frame of such a stage's call. One for probes alone has no results.
FusedFrame fused_frame(const StageCall& call, const Equation& equation, const Wiring& wiring,
                       const std::vector<FieldId>& fields, unsigned watched_faces,
                       bool has_results = true);

/// A stage for each update of a chain, from the one of that number on.
template <int Number, class Part, class Make>
void add_single_stages(Equation& equation, const std::vector<FieldId>& fields, Make make,
                       unsigned watched_faces, const StepValues& step_values) {
  using Update = typename Part::Head::Update;
  static_assert(!WatchesFaces<Update> && (Number == 0 || !HasTables<Update>));
  if (watched_faces != 0 && !TakesFacesApart<Update>) {
    throw std::logic_error("a wired step watches faces, but its update does not take them apart");
  }
  const auto fields_in = [&](const auto& slots) {
    std::vector<FieldId> found(slots.size);
    std::ranges::transform(slots.items, found.begin(), [&](int slot) { return fields.at(slot); });
    return found;
  };
  const std::vector<FieldId> inputs = fields_in(Part::Head::inputs());
  const std::vector<FieldId> outputs = fields_in(Part::Head::outputs());
  const auto update = [make](StageCall& call) { return chain_from<Number>(make(call)).update; };
  Stage stage;
  if constexpr (requires { Update::first_input; }) {
    const StarFields star{inputs[0],
                          Update::first_input > 1 ? std::optional(inputs[1]) : std::nullopt,
                          {inputs.begin() + Update::first_input, inputs.end()}};
    stage = sweep_stage(equation.stored.edges(watched_faces), star, outputs[0],
                        [update](StageCall& call) { return update(call).inner; });
  } else {
    stage = general_stage(equation, inputs, outputs, update);
  }
  stage.step_values = step_values;
  equation.add_stage(std::move(stage));
  if constexpr (requires { typename Part::Tail; }) {
    add_single_stages<Number + 1, typename Part::Tail>(equation, fields, make, watched_faces,
                                                       step_values);
  }
}

/// Declares the step of the last phase, which is not fused if it gets other stages too.
/// `make(call)` gives a Chain with the numbers of the call's step, and `fields` has one for each of
/// its slots.
template <class Make>
void add_wired_step(Equation& equation, const std::vector<FieldId>& fields, Make make,
                    unsigned watched_faces = 0, const StepValues& step_values = {}) {
  using Updates = MadeBy<Make>;
  static constexpr Wiring wiring = FusedSweep<Updates>::wiring();
  add_single_stages<0, Updates>(equation, fields, make, watched_faces, step_values);
  std::optional<Stage> stage = fused_stage(equation, wiring, fields);
  if (!stage) {
    return;
  }
  const auto sweep_of = [=, &equation](StageCall& call, bool has_results) {
    FusedSweep<Updates> sweep{
        fused_frame(call, equation, wiring, fields, watched_faces, has_results)};
    for (int i = 0; i < sweep.most_steps; ++i) {
      StageCall one = call.for_step(std::min(i, sweep.steps - 1));
      sweep.chains[i] = make(one);
    }
    return sweep;
  };
  stage->step_values = step_values;
  stage->launch = [sweep_of](StageCall& call) { call.launch(sweep_of(call, true)); };
  stage->sum_within = [=](StageCall& call, FieldId field, const TapSums& sums) {
    const auto slot = static_cast<int>(std::ranges::find(fields, field) - fields.begin());
    call.launch(SumTaps<CellsAhead<Updates>>{sums, {sweep_of(call, false), slot}});
  };
  equation.phases.back().fused_step = {std::move(*stage)};
}

}  // namespace spillway
