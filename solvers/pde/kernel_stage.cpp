#include "solvers/pde/kernel_stage.hpp"

#include <cmath>

#include <fmt/format.h>

#include "kernels/runtime/sweep.hpp"
#include "solvers/pde/uniform_term.hpp"
#include "solvers/scheme/stages.hpp"

namespace spillway::pde {
namespace {

using Bytes = std::vector<std::byte>;

void append_real(Bytes& bytes, double value, Precision precision) {
  with_real(precision, [&]<class Real>(Real) { append_bytes(bytes, static_cast<Real>(value)); });
}

/// It is continued beyond the faces as an array would be.
Bytes profile_table(const System& system, Arguments::Value profile) {
  const Term& term = system.terms[profile.term];
  const Grid& grid = system.grid();
  const int axis = std::countr_zero(term.uses);
  const std::string text = system.terms.text_of(profile.term);
  std::vector<double> places;
  for (Index i = -Arguments::margin; i < grid.shape[axis] + Arguments::margin; ++i) {
    places.push_back(
        grid.centre(axis, (system.periodic[axis] ? wrap : mirror)(i, grid.shape[axis])));
  }
  std::vector<double> values(places.size());
  const std::array unused{0.0};
  Expression(text, {std::string(1, axis_names[axis])}).evaluate({places, unused, unused}, values);
  Bytes bytes;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(values[i]) && !term.in_branch) {
      system.terms.key_of(profile.term)
          .refuse(fmt::format(
              "{:.80} is {} at {} = {:.6g}; it must be a finite number at every cell", text,
              std::isnan(values[i]) ? "NaN" : "infinite", axis_names[axis], places[i]));
    }
    append_real(bytes, values[i], profile.wide ? Precision::float64 : grid.precision);
  }
  return bytes;
}

Bytes closure_table(const std::vector<Closure<double>>& closures, Precision precision) {
  Bytes bytes;
  with_real(precision, [&]<class Real>(Real) {
    for (const Closure<double>& closure : closures) {
      Closure<Real> own{closure.cells, closure.has_datum, closure.is_value, {}};
      for (int ghost = 0; ghost < own.weights.size; ++ghost) {
        std::ranges::transform(closure.weights[ghost].items, own.weights[ghost].items,
                               [](double weight) { return static_cast<Real>(weight); });
      }
      append_bytes(bytes, own);
    }
  });
  return bytes;
}

/// Kernels with the same code, as the parts of a large system have, are compiled once.
std::shared_ptr<RuntimeUpdate> update_for(Equation& equation, const UpdateSource& source) {
  std::vector<std::shared_ptr<RuntimeUpdate>>& all = equation.runtime_updates;
  const auto same =
      std::ranges::find_if(all, [&](const auto& one) { return one->source().text == source.text; });
  return same != all.end() ? *same : all.emplace_back(std::make_shared<RuntimeUpdate>(source));
}

/// A velocity is half a step behind its field, which makes Euler's method the leapfrog.
Triple<double> weights_of(const Turn& turn, const Clock& clock, Index number) {
  const double length = clock.length(number);
  const double kick = (length + (number > 0 ? clock.dt : 0)) / 2;
  return {turn.weights[0] * length,
          turn.weights[1] * (turn.combination == Combination::step ? kick : length),
          turn.weights[2]};
}

}  // namespace

struct KernelStages::Shared {
  KernelCode code;
  std::shared_ptr<RuntimeUpdate> update;
  std::vector<Table<std::byte>> tables;
  std::vector<UniformTerm> uniform_terms;  ///< The wide ones come first.

  Index step_bytes() const {
    return code.source.update_bytes - std::ssize(tables) * Index{sizeof(void*)};
  }

  /// The update's members, after its tables.
  Bytes numbers_for(const Turn& turn, const Equation& equation, Index step) const {
    const Precision precision = equation.grid().precision;
    Bytes bytes;
    for (std::size_t i = 0; i < uniform_terms.size(); ++i) {
      append_real(bytes, uniform_terms[i].in_step(equation.clock.step(step), turn.time),
                  i < code.arguments.wide_numbers.size() ? Precision::float64 : precision);
    }
    for (const double weight : weights_of(turn, equation.clock, step)) {
      append_real(bytes, weight, precision);
    }
    return bytes;
  }
};

KernelStages::KernelStages(Equation& equation, const Model& model, const Kernel& kernel,
                           Combination combination)
    : equation_(equation) {
  auto shared = std::make_shared<Shared>(Shared{KernelCode(model, kernel, combination)});
  const Arguments& arguments = shared->code.arguments;
  shared->update = update_for(equation, shared->code.source);
  shared->tables.push_back(
      equation.tables.add(closure_table(arguments.closures, equation.grid().precision)));
  for (const Arguments::Value profile : arguments.profiles) {
    shared->tables.push_back(equation.tables.add(profile_table(model.system, profile)));
  }
  for (const std::vector<TermId>* numbers : {&arguments.wide_numbers, &arguments.numbers}) {
    for (const TermId term : *numbers) {
      shared->uniform_terms.emplace_back(model.system.terms, term, equation.clock);
    }
  }
  shared_ = std::move(shared);
}

const KernelCode& KernelStages::code() const {
  return shared_->code;
}

void KernelStages::pack(StageCall& call, const std::byte* step_values, Bytes& bytes) const {
  for (const Table<std::byte>& table : shared_->tables) {
    append_bytes(bytes, table.count > 0 ? call.table(table) : nullptr);
  }
  bytes.insert(bytes.end(), step_values, step_values + shared_->step_bytes());
}

Stage KernelStages::stage(const Turn& turn, const std::vector<FieldId>& input_fields,
                          const std::vector<FieldId>& output_fields) const {
  Stage stage{.writes = output_fields};
  for (std::size_t i = 0; i < input_fields.size(); ++i) {
    // Of the slots that share a field, at most one is read beyond the own cell.
    const Reach& reach = shared_->code.arguments.reaches[i];
    const auto same = std::ranges::find(stage.reads, input_fields[i], &FieldRead::field);
    if (same == stage.reads.end()) {
      stage.reads.push_back({input_fields[i], reach});
    } else if (same->reach.is_own_cell()) {
      same->reach = reach;
    }
  }
  stage.step_values = {
      shared_->step_bytes(),
      [=, shared = shared_, &equation = equation_](Range steps, std::byte* values) {
        for (Index step = steps.begin; step < steps.end; ++step) {
          values = std::ranges::copy(shared->numbers_for(turn, equation, step), values).out;
        }
      }};
  stage.launch = [input_fields, output_fields, own = *this, &equation = equation_,
                  grid = sweep_grid_of(equation_.stored, 0)](StageCall& call) {
    RuntimeSweep sweep{own.shared_->update.get(), grid, call.planes()};
    for (const FieldId field : input_fields) {
      sweep.inputs.push_back(input_operand(call, equation, field));
    }
    for (const FieldId field : output_fields) {
      sweep.outputs.push_back(output_operand(call, equation, field));
    }
    own.pack(call, &call.step_value<std::byte>(), sweep.update);
    call.launch(sweep);
  };
  return stage;
}

}  // namespace spillway::pde
