#include "run/recorded_pass.hpp"

namespace spillway {
namespace {

/// Where the stage ends that starts at the first of some `steps`.
Index end_of_stage(const std::vector<Stage>& stages, Range steps,
                   const std::vector<Recorder*>& recorders) {
  const Index latest =
      std::min(steps.begin + (stages.empty() ? 1 : stages.front().most_steps), steps.end);
  Index step = steps.begin + 1;
  const auto needs_grid = [&](const Recorder* recorder) {
    return recorder->cuts(stages.front()) && recorder->due(step);
  };
  while (step < latest && std::ranges::none_of(recorders, needs_grid)) {
    ++step;
  }
  return step;
}

}  // namespace

template <class Add>
void RecordedPass::add_record(Recorder& recorder, Index step, const Add& add_one) {
  Slot slot{&recorder, step};
  for (const RecordStage& record : recorder.stages(phases_.number())) {
    add_one(record, record_bytes_);
    slot.parts.push_back({record_bytes_, record_bytes_ + record.bytes});
    record_bytes_ += aligned_bytes(record.bytes);
  }
  if (!recorder.accumulates()) {
    slots_.push_back(std::move(slot));
  }
}

RecordedPass::RecordedPass(const Equation& equation, const Phases& phases, FieldArrays& arrays,
                           const Workload& workload, const std::vector<Recorder*>& recorders,
                           const Stretch& stretch, bool first)
    : StagePass(equation, arrays, workload.owned(), stretch.turns),
      phases_(phases),
      step_(phases.present().stages(workload.fused)),
      stretch_(stretch),
      opens_cycle_(stretch.turns > 0 && phases.opens_cycle(stretch.begin.step)),
      closes_cycle_(stretch.turns > 0 && phases.opens_cycle(stretch.end.step)) {
  if (equation.turns) {
    add_turns(recorders, first);
  } else {
    add_whole_steps(recorders, first);
  }
  if (closes_cycle_) {
    add_all(phases.present().cycle.closing, {stretch.end.step, stretch.end.step});
  }
  bring_home();
}

void RecordedPass::add_all(const std::vector<Stage>& stages, Range steps) {
  for (const Stage& stage : stages) {
    add(stage, {steps, phases_.first_step()});
  }
}

void RecordedPass::add_beginning(const std::vector<Recorder*>& recorders, bool first) {
  const Index step = stretch_.begin.step;
  record_bytes_ = std::ssize(step_values());
  if (first) {
    add_records(recorders, step, step > 0);
  }
  if (opens_cycle_) {
    add_all(phases_.present().cycle.opening, {step, step + 1});
  }
}

void RecordedPass::add_turns(const std::vector<Recorder*>& recorders, bool first) {
  const Phase& phase = phases_.present();
  const Turns& turns = equation().turns.value();
  std::vector<Moment> moments{stretch_.begin};
  std::vector<Index> values_offsets;
  while (std::ssize(moments) <= stretch_.turns) {
    const auto [step, turn] = moments.back();
    for (const Stage& stage : phase.step) {
      values_offsets.push_back(add_turn_values(stage, step, turn));
    }
    moments.push_back(turn + 1 < turns.in_step(step) ? Moment{step, turn + 1} : Moment{step + 1});
  }
  add_beginning(recorders, first);
  auto offset = values_offsets.begin();
  for (Index i = 0; i < stretch_.turns; ++i) {
    const Index step = moments[i].step;
    for (const Stage& stage : phase.step) {
      add(stage, {{step, step + 1}, phases_.first_step(), *offset++});
    }
    end_step(phase);
    const std::optional<double> substep = turns.settles(step, moments[i].turn);
    if (moments[i + 1].turn == 0) {
      add_records(recorders, step + 1, false, substep);
    } else if (substep) {
      std::vector<Recorder*> keen = recorders;
      std::erase_if(keen,
                    [&](Recorder* one) { return !one->follows_substeps() || !one->due(step); });
      add_records(keen, step + 1, false, substep);
    }
  }
}

void RecordedPass::add_whole_steps(const std::vector<Recorder*>& recorders, bool first) {
  const Range steps{stretch_.begin.step, stretch_.end.step};
  std::vector<Index> values_offsets;
  for (const Stage& stage : step_) {
    values_offsets.push_back(add_step_values(stage, steps));
  }
  add_beginning(recorders, first);
  for (Index step = steps.begin; step < steps.end;) {
    const Index end = end_of_stage(step_, {step, steps.end}, recorders);
    add_steps(recorders, {step, end}, values_offsets);
    add_records(recorders, end, false);
    step = end;
  }
}

void RecordedPass::add_records(const std::vector<Recorder*>& recorders, Index step, bool resumes,
                               std::optional<double> substep) {
  for (Recorder* recorder : recorders) {
    if (recorder->due(step) && !(resumes && recorder->accumulates())) {
      add_record(*recorder, step, [&](const RecordStage& record, Index offset) {
        add(record.stage, {{step, step}, phases_.first_step(), 0, offset, substep});
      });
    }
  }
}

void RecordedPass::add_steps(const std::vector<Recorder*>& recorders, Range steps,
                             const std::vector<Index>& values_offsets) {
  for (std::size_t i = 0; i < step_.size(); ++i) {
    const Stage& stage = step_[i];
    const Index values =
        values_offsets[i] + (steps.begin - stretch_.begin.step) * stage.step_values.bytes;
    for (Index step = steps.begin + 1; step < steps.end; ++step) {
      for (Recorder* recorder : recorders) {
        if (recorder->due(step)) {
          add_record(*recorder, step, [&](const RecordStage& record, Index offset) {
            add_within(stage, record, {{steps.begin, step}, phases_.first_step(), values, offset});
          });
        }
      }
    }
    add(stage, {steps, phases_.first_step(), values});
  }
  end_step(phases_.present());
}

Index RecordedPass::most_bytes(const Equation& equation, const std::vector<Recorder*>& recorders,
                               bool fused, Index turns) {
  const Index steps = equation.turns ? std::min(turns, turns / equation.turns->least + 1) : turns;
  Index most = 0;
  for (int phase = 0; phase < std::ssize(equation.phases); ++phase) {
    Index bytes = 0;
    for (const Stage& stage : equation.phases[phase].stages(fused)) {
      bytes += equation.turns ? aligned_bytes(stage.step_values.bytes) * turns
                              : aligned_bytes(stage.step_values.bytes * turns);
    }
    for (const Recorder* recorder : recorders) {
      for (const RecordStage& record : recorder->stages(phase)) {
        bytes += recorder->most_due(steps + 1) * aligned_bytes(record.bytes);
      }
    }
    most = std::max(most, bytes);
  }
  return most;
}

WritingTask RecordedPass::gather(const std::byte* records, Ranks& ranks) const {
  const auto own = [records](Range part) { return std::span(records + part.begin, part.size()); };
  // One message for the pass, in which each part follows its length.
  std::string message;
  for (std::size_t slot = 0; slot < slots_.size() && !ranks.leads(); ++slot) {
    for (const Range part : slots_[slot].parts) {
      const Index length = part.size();
      message.append(bytes_of<Index>({&length, 1})).append(bytes_of(own(part)));
    }
  }
  const std::vector<std::string> messages = ranks.gather(message);
  if (!ranks.leads() || slots_.empty()) {
    return {};
  }

  std::vector<std::string_view> unread(messages.begin() + 1, messages.end());
  std::vector<std::tuple<Recorder*, Instant, Records>> wholes;
  Index bytes = 0;
  for (const Slot& slot : slots_) {
    Records found;
    for (const Range part : slot.parts) {
      std::vector<std::byte>& whole = found.emplace_back(own(part).begin(), own(part).end());
      for (std::string_view& rest : unread) {
        const Index length = values_in<Index>(rest.substr(0, sizeof(Index))).front();
        const auto other = std::as_bytes(std::span(rest.substr(sizeof(Index), length)));
        whole.insert(whole.end(), other.begin(), other.end());
        rest.remove_prefix(sizeof(Index) + length);
      }
      bytes += std::ssize(whole);
    }
    wholes.emplace_back(slot.recorder, Instant{slot.step, equation().clock.time(slot.step)},
                        std::move(found));
  }
  return {bytes, [wholes = std::move(wholes)] {
            for (const auto& [recorder, instant, found] : wholes) {
              recorder->collect(instant, found);
            }
          }};
}

}  // namespace spillway
