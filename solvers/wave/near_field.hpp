#pragma once

#include "solvers/wave/settings.hpp"

namespace spillway::wave {

/// Receivers so near a source that the grid does not show it to them as a point.
struct NearReceivers {
  Index count = 0;
  Index worst = 0;
  double error = 0;     ///< Of the worst. It is infinite on a source, as the exact field is.
  double distance = 0;  ///< From the worst to its nearest source.
};

/// The nodes from a source beyond which its field is right.
inline constexpr double source_spread = 6;

/// The same from a bowl or a disc.
inline constexpr double surface_spread = 2;

/// To the nearest, in the coarsest spacings.
double distance_from_radiators(const Settings& settings, const Triple<double>& position);

/// Those whose error is above `tolerance`. Of very many near sources, it looks at the first.
NearReceivers find_near_receivers(const Settings& settings, double tolerance);

}  // namespace spillway::wave
