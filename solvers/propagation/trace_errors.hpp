#pragma once

#include "solvers/overview.hpp"
#include "solvers/propagation/coarse_grid.hpp"
#include "solvers/propagation/timing.hpp"

namespace spillway::propagation {

/// Settles grid.precision, at `key`, for two fields on a staggered grid. Cells far smaller than a
/// wavelength need float64.
Precision staggered_precision(const DeckValue& key, const Scene& scene, double dt);

/// Estimates what the grid and the step cost the traces, and warns where that is too much. The
/// layers have `returned` that part of the direct wave.
Overview assess_traces(const DeckValue& deck, const Scene& scene, const Timing& timing,
                       double returned, const Advice& advice);

}  // namespace spillway::propagation
