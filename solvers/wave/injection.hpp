#pragma once

#include "solvers/equation.hpp"
#include "solvers/wave/sources.hpp"

namespace spillway::wave {

/// Adds the sources, spread over the nodes around them, to a step's `result`. They must outlive the
/// stage. Throws InputError if its tables would be too large.
Stage injection_stage(Equation& equation, const Sources& sources, const Domain& domain,
                      FieldId medium, FieldId result);

}  // namespace spillway::wave
