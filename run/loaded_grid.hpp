#pragma once

#include "run/field_arrays.hpp"
#include "run/phases.hpp"
#include "solvers/scheme/field_store.hpp"

namespace spillway {

/// An array that a checkpoint keeps. Its name and shape are part of the checkpoint's format.
struct SavedField {
  std::string name;
  FieldId field;
  Range planes;
  checkpoint::Shape shape;
};

std::vector<SavedField> saved_fields(const Equation& equation);

/// Sets an array to what a field starts from. Throws InputError where an input is unusable.
void load_field(Equation& equation, FieldId field, Engine& engine, ArrayId array);

/// An equation's fields in an engine's arrays.
class LoadedGrid {
 public:
  /// It allocates the arrays and sets the constants. Throws InputError where an input is unusable.
  /// All arguments but the plan and the processors must outlive it.
  LoadedGrid(Equation& equation, const Phases& phases, const Workload& workload, const Plan& plan,
             Processors processors, Timeline& timeline);

  /// Sets the state at step 0.
  void load_initial_state();
  /// Sets what the present phase starts from, if it has a start of its own.
  void start_phase();
  /// Puts a field that is a result in its array, and so spoils the state that lay there.
  void work_out(FieldId result);

  const Equation& equation() const { return equation_; }
  Engine& engine() { return engine_; }
  const Engine& engine() const { return engine_; }
  FieldStore& store() { return store_; }
  FieldArrays& arrays() { return arrays_; }
  ArrayId array_of(FieldId field) const { return arrays_.array_of(field); }

 private:
  void load(FieldId field) { load_field(equation_, field, engine_, array_of(field)); }
  void run_aside(const std::vector<Stage>& stages, Index step);

  Equation& equation_;
  const Phases& phases_;
  FieldArrays arrays_;
  Engine engine_;
  FieldStore store_{engine_, arrays_.present(), [this](const std::vector<Stage>& stages) {
                      run_aside(stages, phases_.first_step());
                    }};
};

}  // namespace spillway
