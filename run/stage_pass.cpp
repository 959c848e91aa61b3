#include "run/stage_pass.hpp"

namespace spillway {

void StagePass::add(const Stage& stage, const StageCall::Occasion& occasion) {
  const bool on_ghosts = !occasion.steps.empty();
  const std::vector<ArrayUse> uses = arrays_.take(stage);
  add_stage(uses, on_ghosts ? stage.planes : stage.planes.clipped(owned_),
            arrays_.cost_of(stage, uses), on_ghosts);
  entries_.push_back({&stage, occasion});
}

Index StagePass::add_step_values(const Stage& stage, Range steps) {
  const Index offset = std::ssize(step_values_);
  if (const Index bytes = stage.step_values.bytes * steps.size(); bytes > 0) {
    step_values_.resize(offset + aligned_bytes(bytes));
    stage.step_values.fill(steps, &step_values_[offset]);
  }
  return offset;
}

Index StagePass::add_turn_values(const Stage& stage, Index step, Index turn) {
  const Index offset = std::ssize(step_values_);
  if (stage.step_values.bytes > 0) {
    step_values_.resize(offset + aligned_bytes(stage.step_values.bytes));
    stage.step_values.fill_turn(step, turn, &step_values_[offset]);
  }
  return offset;
}

void StagePass::add_within(const Stage& fused, const RecordStage& record,
                           const StageCall::Occasion& occasion) {
  if (std::ranges::count(fused.writes, record.stage.reads.front().field) == 0) {
    add(record.stage, {{occasion.steps.end, occasion.steps.end},
                       occasion.phase_begin,
                       0,
                       occasion.record_offset});
    return;
  }
  add_stage(arrays_.reads_of(fused), record.stage.planes.clipped(owned_), 1, false);
  entries_.push_back({&fused, occasion, &record});
}

void StagePass::add_copy(std::optional<ArrayId> from, ArrayId to) {
  std::vector<ArrayUse> uses{{.array = to, .writes = true, .replaces = true}};
  if (from) {
    uses.insert(uses.begin(), {*from});
  }
  add_stage(uses, arrays_.specs()[to].planes.value_or(all_planes), arrays_.cost_of({}, uses), true);
  entries_.push_back({});
}

void StagePass::bring_home() {
  for (const std::vector<ArrayUse>& uses : arrays_.bring_home()) {
    add_stage(uses, all_planes, arrays_.cost_of({}, uses), true);
    entries_.push_back({});
  }
}

void StagePass::enqueue(Index number, KernelQueue& queue) const {
  const Entry& entry = entries_[number];
  if (entry.stage == nullptr) {
    const PlaneRing<std::byte> to = queue.view(uses_of(number).size() - 1);
    const auto from = uses_of(number).size() > 1 ? queue.view(0) : PlaneRing<std::byte>{};
    const auto copy = [&]<class Word>(Word) {
      queue.launch(PlaneCopy<Word>{queue.planes(), from.as<const Word>(), to.as<Word>()});
    };
    // The rows of a layer's memory have no padding.
    return to.stride % sizeof(WideWord) == 0 ? copy(WideWord{}) : copy(std::uint32_t{});
  }
  StageCall call(*entry.stage, queue, entry.occasion, equation_.clock, step_values_.data(), owned_);
  if (entry.within == nullptr) {
    entry.stage->launch(call);
  } else if (const TapSums sums = entry.within->sums(call); sums.count > 0) {
    entry.stage->sum_within(call, entry.within->stage.reads.front().field, sums);
  }
}

}  // namespace spillway
