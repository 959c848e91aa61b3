#pragma once

#include "solvers/pde/eigenvalues.hpp"
#include "solvers/pde/faces.hpp"
#include "solvers/sections/clock.hpp"

namespace spillway::pde {

/// What the faces do to small waves, where first differences meet them.
struct FaceStability {
  /// Lowers the order of each axis's closures until they let no wave grow much within the run, as
  /// those of high order can where nothing damps it. A resumed run keeps its checkpoint's orders.
  FaceStability(const DeckValue& section, System& system, Faces& faces, const Clock& clock);

  std::optional<std::string> fault;  ///< What to tell the user, if waves will grow all the same.
  std::vector<Complex> fastest_rates;
};

}  // namespace spillway::pde
