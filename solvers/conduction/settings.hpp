#pragma once

#include "solvers/relaxation/convergence.hpp"
#include "solvers/relaxation/sample.hpp"
#include "solvers/sections/image.hpp"

namespace spillway::conduction {

using relaxation::Acceleration;
using relaxation::Check;
using relaxation::Convergence;
using relaxation::Sample;

/// A conduction problem as the deck states it, on the user's axes.
struct Settings {
  StoredGrid stored;
  std::vector<double> conductivities;  ///< By label.
  Image image;
  std::vector<int> axes;  ///< To solve along, in turn.
  bool all_axes;
  bool on_centres;
  double tolerance;
  Index max_iterations;  ///< For each axis.
  bool flux;

  /// The voxels in a cross-section.
  double section(int axis) const {
    return static_cast<double>(stored.shape[(axis + 1) % 3] * stored.shape[(axis + 2) % 3]);
  }

  /// From one fixed value to the other, in cells.
  double span(int axis) const {
    return static_cast<double>(stored.shape[axis] - (on_centres ? 1 : 0));
  }
};

Settings read_settings(const DeckValue& deck, const EarlyCheck& check_early);

/// For a solve along one of the user's axes, whose two faces it watches.
Edges edges_along(const Settings& settings, int axis);

}  // namespace spillway::conduction
