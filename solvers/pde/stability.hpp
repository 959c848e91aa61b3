#pragma once

#include "solvers/pde/face_stability.hpp"
#include "solvers/pde/sampler.hpp"
#include "solvers/sections/clock.hpp"

namespace spillway::pde {

/// What small waves on the initial values do, by von Neumann's analysis at some cells.
struct Stability {
  Stability(System& system, const Faces& faces, const FaceStability& at_faces,
            const std::vector<CellIndex>& cells, const Clock& clock);

  double stable_dt = HUGE_VAL;
  bool is_linear;           ///< Otherwise that step holds only while the fields stay as they start.
  bool oscillates = false;  ///< Undamped waves set it, which only RK4 follows at a useful step.
  double growth = 0;        ///< The fastest that the equations themselves have, in a second.
  bool is_ill_posed = false;  ///< The shorter a wave is, the faster it grows.
  /// What each step of the deck multiplies rounding errors by, at the least, beyond that growth.
  double sure_amplification = 1;
};

/// Times at which to look at a system: just 0, unless it uses t.
std::vector<double> sample_times(const System& system, const Clock& clock);

}  // namespace spillway::pde
