#pragma once

#include "solvers/pde/storage.hpp"

namespace spillway::pde {

/// One of a kernel's arrays. Each turn of a step says which field that is.
struct Slot {
  enum class Role {
    term,  ///< The values of the term `index`. For the others, that is a variable.
    base,  ///< Its values at the start of the step.
    sum,   ///< What the turns so far add to it.
    rate,
  };

  Role role;
  int index;

  bool operator==(const Slot&) const = default;
};

/// How a turn uses the rates. `weights` are the turn's.
enum class Combination {
  step,       ///< value + weights[0] rate. A velocity takes weights[1], and moves its field.
  from_base,  ///< base + weights[0] rate
  gather,     ///< The same, and sum = weights[2] sum + weights[1] rate.
  finish,     ///< base + sum + weights[1] rate
};

/// One working out of all rates. Its numbers are fractions of the step.
struct Turn {
  Combination combination;
  double time;
  Triple<double> weights;
};

std::vector<Turn> turns_of(Method method);

/// One sweep over the grid. It either stores some terms, or advances some variables.
struct Kernel {
  std::vector<std::pair<Slot, TermId>> stores;
  std::vector<int> variables;
  bool reads_rates = false;
};

/// The sweeps of a turn, in order. A system that is too large for one has its rates stored.
std::vector<Kernel> kernels_of(const System& system, const Storage& storage);

}  // namespace spillway::pde
