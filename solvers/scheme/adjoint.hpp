#pragma once

#include "solvers/scheme/phase.hpp"

namespace spillway {

/// What a leapfrog scheme declares so that a run can take the gradient of a function of its traces.
///
/// Step n takes the levels n - 1 and n to n + 1. The run replays some steps onto a tape, which
/// keeps every level, and then takes the adjoint of each, the last first.
struct Adjoint {
  /// The step reads the first two and writes the third. `before` is a view.
  FieldId before;
  FieldId now;
  FieldId next;
  std::vector<FieldId> memories;  ///< The rest of its state.

  /// Its stages are the adjoint of one step, with that step's number.
  Phase backward;
  /// Follows the adjoints of steps n + 1 and n, where n is even, and adds to the `sums`.
  Stage correlate;
  std::array<FieldId, 4> tape;  ///< The views that it reads: levels n - 1 to n + 2.
  std::vector<Stage> finish;    ///< These follow the adjoint of step 0.

  /// Their order. Only an image needs the last two.
  enum Sum : std::size_t { gradient, correlation, illumination };
  std::vector<FieldId> sums;
  std::vector<double> factors;  ///< Each sum is still to be multiplied by its own.

  /// The derivative by a receiver's value at that step. The run sets it.
  std::function<double(Index receiver, Index step)> source;
};

}  // namespace spillway
