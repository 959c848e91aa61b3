#pragma once

#include "solvers/sections/receivers_section.hpp"
#include "solvers/wave/settings.hpp"

namespace spillway::wave {

/// What time stepping may cost a trace, as a relative L2 norm; a little under 2%.
inline constexpr double stepping_tolerance = 0.019;

struct Timing {
  Clock clock;
  Receivers receivers;
  double duration;  ///< For which waves travel.
  bool aliased;     ///< Samples lie too far apart for the sources' band, and cannot be corrected.
};

/// Reads [time] and [receivers] together, since samples must fall on steps.
Timing read_timing(const DeckValue& deck, Settings& settings);

}  // namespace spillway::wave
