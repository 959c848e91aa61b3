#pragma once

#include "solvers/equation.hpp"
#include "solvers/pde/arguments.hpp"
#include "solvers/pde/kernel_code.hpp"

namespace spillway::pde {

/// Makes the stages that run one kernel's code.
class KernelStages {
 public:
  /// It adds the code and its tables to the equation.
  KernelStages(Equation& equation, const Model& model, const Kernel& kernel,
               Combination combination);

  const KernelCode& code() const;

  /// Appends the update's members, given the step's values of one of its stages.
  void pack(StageCall& call, const std::byte* step_values, std::vector<std::byte>& bytes) const;
  /// With a field for each of the code's inputs and outputs.
  Stage stage(const Turn& turn, const std::vector<FieldId>& input_fields,
              const std::vector<FieldId>& output_fields) const;

 private:
  struct Shared;

  const Equation& equation_;
  std::shared_ptr<const Shared> shared_;
};

}  // namespace spillway::pde
