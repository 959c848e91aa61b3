#pragma once

#include "kernels/runtime/update_source.hpp"
#include "solvers/pde/arguments.hpp"

namespace spillway::pde {

/// Makes some definitions in C++ into the text of an UpdateSource.
std::string source_text(const std::string& definitions);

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
  std::string members;  ///< The update's definition, within its braces.
  UpdateSource source;
};

}  // namespace spillway::pde
