#pragma once

#include "solvers/pde/terms.hpp"
#include "solvers/sections/signal.hpp"

namespace spillway::pde {

/// A number or a term in t alone, which the host works out for each turn of each step.
class UniformTerm {
 public:
  /// Refuses one that has no usable value at some time of the run.
  UniformTerm(const Terms& terms, TermId term, const Clock& clock);

  /// The value at a fraction of a step. Where the step is too long to follow it, as over a short
  /// pulse, all turns get its mean.
  double in_step(Step step, double fraction) const;

 private:
  double sample(Step step, double fraction) const;

  double number_;
  bool in_branch_;
  bool picks_branch_;
  std::optional<Signal> signal_;
};

}  // namespace spillway::pde
