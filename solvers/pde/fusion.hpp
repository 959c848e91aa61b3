#pragma once

#include "solvers/pde/kernel_stage.hpp"

namespace spillway::pde {

/// One stage of a step, with a field for each input and output of its code.
struct PlacedKernel {
  KernelStages kernel;
  std::vector<FieldId> inputs;
  std::vector<FieldId> outputs;
};

/// Gives the equation a fused stage for its `step`, if one would keep the bits and save time.
void offer_fused_step(Equation& equation, const std::vector<PlacedKernel>& step);

}  // namespace spillway::pde
