#pragma once

#include "solvers/equation.hpp"
#include "solvers/pde/arguments.hpp"

namespace spillway::pde {

/// Makes the stages that run one kernel's code.
class KernelStages {
 public:
  /// It adds the code and its tables to the equation.
  KernelStages(Equation& equation, const Model& model, const Kernel& kernel,
               Combination combination);

  const std::vector<Slot>& inputs() const;
  const std::vector<Slot>& outputs() const;
  /// With a field for each of those slots.
  Stage stage(const Turn& turn, const std::vector<FieldId>& input_fields,
              const std::vector<FieldId>& output_fields) const;

 private:
  struct Shared;

  const Equation& equation_;
  std::shared_ptr<const Shared> shared_;
};

}  // namespace spillway::pde
