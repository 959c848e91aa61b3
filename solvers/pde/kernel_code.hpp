#pragma once

#include "kernels/runtime/update_source.hpp"
#include "solvers/pde/arguments.hpp"

namespace spillway::pde {

/// A kernel's update as C++. Its members are, in order:
///
///   tables        the closures, and then the profiles
///   wide_numbers  in double
///   numbers       in the grid's precision
///   weights       the turn's three, times the step
struct KernelCode {
  KernelCode(const Model& model, const Kernel& kernel, Combination combination);

  Arguments arguments;
  std::vector<Slot> outputs;
  UpdateSource source;
};

}  // namespace spillway::pde
