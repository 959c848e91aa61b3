#pragma once

#include "solvers/pde/stability.hpp"

namespace spillway::pde {

/// How large a variable is, and how much it changes in a run, by a rough estimate.
struct Scale {
  double size = 0;          ///< At the start, with its fixed faces.
  double least_change = 0;  ///< It errs low, for judging the rounding.
  double single_error = 0;  ///< What float32 would put into the rate, over the whole run.
  double most_size = 0;     ///< It errs high, for judging a blow-up.
};

/// By variable.
std::vector<Scale> scales_of(System& system, const std::vector<CellIndex>& cells,
                             const Clock& clock, const Stability& stability);

/// Settles grid.precision, and adds the error of rounding to the overview.
Precision choose_precision(const DeckValue& key, const System& system,
                           const std::vector<Scale>& scales, const Clock& clock,
                           Overview& overview);

}  // namespace spillway::pde
