#include "run/survey/batch_pass.hpp"

namespace spillway {

BatchPass::BatchPass(const Equation& equation, BatchArrays& arrays, const BatchTraces& traces,
                     const Move& move, Index all_steps)
    : StagePass(equation, arrays.fields, equation.stored.layout.planes(),
                move.steps.size() * (move.reverses ? 2 : 1)),
      own_(arrays),
      traces_(traces),
      move_(move) {
  const std::optional<Adjoint>& adjoint = equation.adjoint;
  const Phase& phase = equation.phases.front();
  const std::vector<Index> offsets = add_values(phase);
  const std::vector<Index> backward_offsets =
      move.reverses ? add_values(adjoint->backward) : std::vector<Index>{};
  record_bytes_ = std::ssize(step_values());

  own_.rewind();
  for (std::size_t i = 0; i < own_.working.size(); ++i) {
    add_copy(move.from ? std::optional(own_.stored[*move.from][i]) : std::nullopt, own_.working[i]);
  }
  if (adjoint ? move.reverses && move.steps.end == all_steps : move.first_record == 0) {
    clear_lasting();
  }
  if (move.reverses) {
    replay_onto_tape(offsets);
    reverse(backward_offsets);
    return;
  }
  add_record(move.steps.begin);
  for (Index step = move.steps.begin; step < move.steps.end; ++step) {
    add_step(phase, step, offsets);
    add_record(step + 1);
  }
  for (std::size_t i = 0; i < own_.forward.size() && move.to; ++i) {
    add_copy(own_.fields.array_of(own_.forward[i]), own_.stored[*move.to][i]);
  }
  bring_home();
}

std::vector<Index> BatchPass::add_values(const Phase& phase) {
  std::vector<Index> offsets(phase.step.size());
  std::ranges::transform(phase.step, offsets.begin(),
                         [&](const Stage& stage) { return add_step_values(stage, move_.steps); });
  return offsets;
}

void BatchPass::add_step(const Phase& phase, Index step, const std::vector<Index>& offsets) {
  for (std::size_t i = 0; i < phase.step.size(); ++i) {
    const Stage& stage = phase.step[i];
    add(stage,
        {{step, step + 1}, 0, offsets[i] + (step - move_.steps.begin) * stage.step_values.bytes});
  }
  end_step(phase);
}

void BatchPass::add_record(Index step) {
  if (step < move_.first_record || !traces_.due(step)) {
    return;
  }
  records_.emplace_back(step, record_bytes_);
  for (const RecordStage& record : traces_.stages(0)) {
    add(record.stage, {{step, step}, 0, 0, record_bytes_});
    record_bytes_ += aligned_bytes(record.bytes);
  }
}

void BatchPass::clear_lasting() {
  for (const FieldId field : own_.lasting) {
    add_copy(std::nullopt, own_.fields.array_of(field));
  }
}

void BatchPass::replay_onto_tape(const std::vector<Index>& offsets) {
  const Adjoint& adjoint = *equation().adjoint;
  for (Index done = 0; done < move_.steps.size(); ++done) {
    own_.fields.lend(adjoint.before, own_.tape[done]);
    own_.fields.lend(adjoint.now, own_.tape[done + 1]);
    own_.fields.lend(adjoint.next, own_.tape[done + 2]);
    add_step(equation().phases.front(), move_.steps.begin + done, offsets);
  }
  own_.fields.lend(adjoint.before, std::nullopt);
}

void BatchPass::reverse(const std::vector<Index>& offsets) {
  const Adjoint& adjoint = *equation().adjoint;
  for (Index step = move_.steps.end - 2; step >= move_.steps.begin; step -= 2) {
    add_step(adjoint.backward, step + 1, offsets);
    add_step(adjoint.backward, step, offsets);
    for (Index level = step - move_.steps.begin; const FieldId view : adjoint.tape) {
      own_.fields.lend(view, own_.tape[level++]);
    }
    add(adjoint.correlate, {{step, step + 2}});
  }
  for (std::size_t i = 0; i < adjoint.finish.size() && move_.steps.begin == 0; ++i) {
    add(adjoint.finish[i], {});
  }
}

std::vector<BatchTraces::Record> BatchPass::records_in(const std::byte* all) const {
  std::vector<BatchTraces::Record> found;
  for (auto [step, offset] : records_) {
    BatchTraces::Record& own = found.emplace_back(BatchTraces::Record{step});
    for (const RecordStage& record : traces_.stages(0)) {
      own.fields.emplace_back(all + offset, record.bytes);
      offset += aligned_bytes(record.bytes);
    }
  }
  return found;
}

}  // namespace spillway
