#pragma once

#include "solvers/propagation/scene.hpp"
#include "solvers/sections/receivers_section.hpp"

namespace spillway::propagation {

/// What time stepping may cost a trace, as a relative L2 norm; a little under 2%.
inline constexpr double stepping_tolerance = 0.019;

struct Timing {
  Clock clock;
  Receivers receivers;
  double duration;  ///< For which waves travel.
  bool aliased;     ///< Samples lie too far apart for the sources' band, and cannot be corrected.
};

/// Whether traces are corrected for the step only if it costs one of them more than the tolerance.
enum class Corrected { if_needed, always };

/// The part of `read_timing` that needs no medium.
void check_recording_keys(const DeckValue& deck);

/// Reads [time] and [receivers] together, since samples must fall on steps.
Timing read_timing(const DeckValue& deck, Scene& scene, double stable_step, Corrected corrected);

}  // namespace spillway::propagation
