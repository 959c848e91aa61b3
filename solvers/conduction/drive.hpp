#pragma once

#include "solvers/cells.hpp"
#include "solvers/conduction/settings.hpp"

namespace spillway::conduction {

/// How the potential falls by 1 along one of the user's axes.
struct Drive {
  Drive(const StoredGrid& stored, const scan::Settings& scan, const Settings& settings,
        int user_axis)
      : axis(user_axis),
        along(stored.layout.storage_axis(axis)),
        is_periodic(scan.periodic_drive),
        on_centres(settings.on_centres),
        edges(stored.edges(is_periodic ? 0 : 3U << (2 * along))),
        weights(stored.layout.from_user(inverse_squares(stored.grid))),
        span(static_cast<double>(stored.shape[axis] - (on_centres ? 1 : 0))) {
    edges.periodic[along] = is_periodic;
    weights = scaled<double>(weights, 1 / std::ranges::max(weights));
  }

  int axis;
  int along;  ///< The storage axis that `axis` lies along.
  bool is_periodic;
  bool on_centres;
  Edges edges;             ///< It watches the faces with fixed values.
  Triple<double> weights;  ///< 1 / h^2 on the storage axes, in units of the greatest.
  double span;             ///< Of the fall, in cells.

  /// The part of the fall that lies before a voxel, in open space.
  double fallen_at(Index position) const {
    return (static_cast<double>(position) + (on_centres ? 0 : 0.5)) / span;
  }
};

}  // namespace spillway::conduction
