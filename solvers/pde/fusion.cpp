#include "solvers/pde/fusion.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kernels/runtime/sweep.hpp"
#include "solvers/scheme/fused_step.hpp"

namespace spillway::pde {
namespace {

/// A first difference would not keep the image in a mirror as it is, and a closed face has none.
bool keeps_images(const Equation& equation, const KernelCode& code) {
  for (int axis = 0; axis < 3; ++axis) {
    if ((code.arguments.lopsided_axes >> axis & 1U) != 0 && !equation.stored.periodic[axis]) {
      return false;
    }
  }
  return !code.source.has_face_cells();
}

/// Halos repeat work, which only a step that waits for memory can afford.
bool is_light(const std::vector<PlacedKernel>& step) {
  constexpr double operations_per_value = 8;
  double operations = 0;
  double values = 0;
  for (const PlacedKernel& part : step) {
    operations += part.kernel.code().arguments.operations;
    values += static_cast<double>(part.inputs.size() + part.outputs.size());
  }
  return operations <= operations_per_value * values;
}

/// The step as a Chain. It adds each field that has a slot to `fields`.
UpdateSource chain_of(const std::vector<PlacedKernel>& step, std::vector<FieldId>& fields) {
  UpdateSource source = step.front().kernel.code().source;
  Wiring& wiring = source.wiring.emplace();
  source.update_bytes = 0;
  std::string definitions;
  std::vector<std::string> wired;
  for (const auto& [kernel, inputs, outputs] : step) {
    const KernelCode& code = kernel.code();
    std::vector<int> from;
    std::vector<int> to;
    wiring.add_update();
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      wiring.add_read(from.emplace_back(Arguments::place_among(fields, inputs[i])),
                      code.arguments.sweep_reaches[i]);
    }
    for (const FieldId field : outputs) {
      wiring.add_write(to.emplace_back(Arguments::place_among(fields, field)));
    }
    definitions += fmt::format("struct Update{} {{{}}};\n", wired.size(), code.members);
    wired.push_back(fmt::format("Wired<Update{}, From<{}>, To<{}>>", wired.size(),
                                fmt::join(from, ", "), fmt::join(to, ", ")));
    source.update_bytes += code.source.update_bytes;
  }
  source.text = source_text(
      fmt::format("{}using Update = Chain<{}>;\n", definitions, fmt::join(wired, ", ")));
  return source;
}

/// Each step has those of all the stages in turn.
StepValues joined_values(const std::vector<Stage>& stages) {
  Index bytes = 0;
  std::vector<StepValues> parts;
  for (const Stage& stage : stages) {
    bytes += parts.emplace_back(stage.step_values).bytes;
  }
  return {bytes, [parts](Range steps, std::byte* values) {
            for (Index step = steps.begin; step < steps.end; ++step) {
              for (const StepValues& part : parts) {
                part.fill({step, step + 1}, values);
                values += part.bytes;
              }
            }
          }};
}

}  // namespace

void offer_fused_step(Equation& equation, const std::vector<PlacedKernel>& step) {
  constexpr Index most_chain_bytes = 3000;  // A kernel's arguments have little room.
  if (step.empty() || !is_light(step) || !std::ranges::all_of(step, [&](const PlacedKernel& part) {
        return keeps_images(equation, part.kernel.code());
      })) {
    return;
  }
  std::vector<FieldId> fields;
  const UpdateSource source = chain_of(step, fields);
  const Wiring wiring = source.wiring.value();
  std::optional<Stage> stage = fused_stage(equation, wiring, fields);
  if (!stage || wiring.steps() * source.update_bytes > most_chain_bytes) {
    return;
  }
  Phase& phase = equation.phases.front();
  stage->step_values = joined_values(phase.step);
  stage->launch = [=, &equation,
                   update = equation.runtime_updates.emplace_back(
                       std::make_shared<RuntimeUpdate>(source))](StageCall& call) {
    RuntimeFusedSweep sweep{update.get(), fused_frame(call, equation, wiring, fields, 0)};
    for (int i = 0; i < wiring.steps(); ++i) {
      const std::byte* values =
          &call.for_step(std::min(i, sweep.frame.steps - 1)).step_value<std::byte>();
      for (std::size_t part = 0; part < step.size(); ++part) {
        step[part].kernel.pack(call, values, sweep.chains);
        values += equation.phases.front().step[part].step_values.bytes;
      }
    }
    call.launch(sweep);
  };
  phase.fused_step = {std::move(*stage)};
}

}  // namespace spillway::pde
