#include "run/workload.hpp"

#include <cmath>

#include "run/recorded_pass.hpp"

namespace spillway {
namespace {

/// The lean of a phase's passes when every record is due after every step. No pass leans further,
/// since leaving a stage out moves no other stage back.
class WorstPass {
 public:
  WorstPass(const Equation& equation, int phase, std::vector<Recorder*> recorders, bool fused)
      : phase_(equation.phases[phase]),
        number_(phase),
        recorders_(std::move(recorders)),
        fused_(fused),
        arrays_(equation, fused),
        counter_(arrays_.specs().size()) {
    add_records();
    for (const Stage& stage : phase_.results) {
      LeanCounter alone(arrays_.specs().size());
      alone.add_stage(arrays_.reads_of(stage));
      leans_.back() = leans_.back().joined(alone.lean());
    }
    for (const Stage& stage : phase_.cycle.opening) {
      counter_.add_stage(arrays_.take(stage));
    }
  }

  /// Returns the greatest lean of a pass with up to so many turns through the phase's stages.
  const Lean& lean(Index turns) {
    while (std::ssize(leans_) <= turns) {
      for (const Stage& stage : phase_.stages(fused_)) {
        counter_.add_stage(arrays_.take(stage));
      }
      arrays_.end_step(phase_);
      add_records();
    }
    return leans_[turns];
  }

 private:
  void add_records() {
    for (const Recorder* recorder : recorders_) {
      for (const RecordStage& record : recorder->stages(number_)) {
        counter_.add_stage(arrays_.take(record.stage));
      }
    }
    LeanCounter ending = counter_;
    FieldArrays arrays = arrays_;
    for (const Stage& stage : phase_.cycle.closing) {
      ending.add_stage(arrays.take(stage));
    }
    for (const std::vector<ArrayUse>& copy : arrays.bring_home()) {
      ending.add_stage(copy);
    }
    leans_.push_back(leans_.empty() ? ending.lean() : leans_.back().joined(ending.lean()));
  }

  const Phase& phase_;
  int number_;
  std::vector<Recorder*> recorders_;
  bool fused_;
  FieldArrays arrays_;
  LeanCounter counter_;
  std::vector<Lean> leans_;
};

struct Turn {
  StepCost cost{.sweeps = 0};
  bool leaves_home = false;  ///< It leaves some state in a temporary array.
};

void add_cost(const Stage& stage, const Workload& workload, FieldArrays& arrays, StepCost& cost) {
  const Range owned = workload.owned();
  const std::vector<ArrayUse> uses = arrays.take(stage);
  const Index planes = stage.planes.clipped(owned).size();
  cost.plane_bytes += arrays.cost_of(stage, uses) * planes / std::max<Index>(owned.size(), 1);
  cost.sweeps += stage.covers(owned) ? 1 : 0;
  cost.effort = std::max(cost.effort, stage.effort);
  for (const ArrayUse& use : uses) {
    cost.reach = std::max({cost.reach, use.down, use.up});
  }
}

StepCost check_of(const Equation& equation, const Phase& phase, const Workload& workload) {
  FieldArrays arrays(equation, workload.fused);
  StepCost cost{.sweeps = 0};
  for (const auto* stages : {&phase.cycle.opening, &phase.cycle.closing, &phase.measurements}) {
    for (const Stage& stage : *stages) {
      add_cost(stage, workload, arrays, cost);
    }
  }
  return cost;
}

/// One turn through a phase's stages and its statistics.
Turn turn_of(const Equation& equation, int phase, const std::vector<Recorder*>& recorders,
             const Workload& workload) {
  FieldArrays arrays(equation, workload.fused);
  Turn turn;
  const auto add = [&](const Stage& stage) { add_cost(stage, workload, arrays, turn.cost); };
  std::ranges::for_each(equation.phases[phase].stages(workload.fused), add);
  for (const Recorder* recorder : recorders) {
    if (recorder->accumulates()) {
      std::ranges::for_each(recorder->stages(phase), add, &RecordStage::stage);
    }
  }
  turn.leaves_home = !arrays.bring_home().empty();
  return turn;
}

}  // namespace

bool can_fuse(const Equation& equation) {
  const Phase& phase = equation.phases.front();
  return equation.phases.size() == 1 && !equation.turns && phase.swaps.empty() &&
         !phase.fused_step.empty() &&
         phase.fused_step.front().stages_replaced == std::ssize(phase.step);
}

Index most_cuts(const Equation& equation, const std::vector<Recorder*>& recorders, Index steps) {
  const Stage& fused = equation.phases.front().fused_step.front();
  Index cuts = 0;
  for (const Recorder* recorder : recorders) {
    cuts += fused.most_steps > 1 && recorder->cuts(fused) ? recorder->most_due(steps) : 0;
  }
  return cuts;
}

Workload workload_of(const Equation& equation, const std::vector<Recorder*>& recorders,
                     Portion portion, bool fused) {
  const Index steps_per_stage = fused ? equation.phases.front().fused_step.front().most_steps : 1;
  Workload workload{.planes = equation.stored.layout.nz,
                    .rows = equation.stored.layout.ny,
                    .loads_by_rows = equation.stored.layout.swapped(),
                    .portion = portion,
                    .periodic = equation.stored.edges().periodic[2],
                    .arrays = FieldArrays(equation, fused).specs(),
                    .tables = equation.tables,
                    .fused = fused,
                    .steps_per_stage = steps_per_stage,
                    .step_multiple = steps_per_stage};
  const auto passes = std::make_shared<std::vector<WorstPass>>();
  for (int phase = 0; phase < std::ssize(equation.phases); ++phase) {
    WorstPass& worst = passes->emplace_back(equation, phase, recorders, fused);
    Turn turn = turn_of(equation, phase, recorders, workload);
    const Index lag = worst.lean(4).last.lag;
    turn.cost.lag = std::max<Index>((lag - worst.lean(2).last.lag) / 2, 1);
    workload.step = std::ranges::max(turn.cost, workload.step, {}, &StepCost::plane_bytes);
    workload.step_multiple = turn.leaves_home ? 2 * steps_per_stage : workload.step_multiple;
    if (const auto& next_check = equation.phases[phase].end.next_check) {
      workload.longest_pass = std::max(workload.longest_pass.value_or(0), next_check(0));
      workload.check = check_of(equation, equation.phases[phase], workload);
    }
  }
  // No pass holds the end of one such step and the start of the next.
  constexpr Index turns_that_fill_passes = 256;
  if (equation.turns && equation.turns->least >= turns_that_fill_passes) {
    workload.longest_pass = equation.turns->least;
  }
  workload.lean = [=, &equation](Index steps) {
    const Index cuts = fused ? most_cuts(equation, recorders, steps) : 0;
    const Index turns = std::min(steps, ceil_div(steps, steps_per_stage) + cuts);
    Lean most;
    for (WorstPass& pass : *passes) {
      most = most.joined(pass.lean(turns));
    }
    return most;
  };
  workload.record_bytes = [&equation, recorders, fused](Index steps) {
    return RecordedPass::most_bytes(equation, recorders, fused, steps);
  };
  return workload;
}

std::optional<Workload> turned_lengthways(Workload workload, Index planes) {
  if (planes <= workload.planes) {
    return std::nullopt;
  }
  const double ratio = static_cast<double>(planes) / static_cast<double>(workload.planes);
  const auto times = [](Index count, double factor) {
    return static_cast<Index>(std::ceil(static_cast<double>(count) * factor));
  };
  workload.planes = planes;
  for (StepCost* cost : {&workload.step, &workload.check}) {
    cost->plane_bytes = times(cost->plane_bytes, 1 / ratio);
  }
  for (ArraySpec& array : workload.arrays) {
    array.plane_bytes = times(array.plane_bytes, 1 / ratio);
    if (array.planes) {
      array.planes = Range{times(array.planes->begin, ratio), times(array.planes->end, ratio)};
    }
  }
  return workload;
}

}  // namespace spillway
