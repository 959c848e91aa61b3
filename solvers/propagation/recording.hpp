#pragma once

#include "solvers/propagation/sources.hpp"
#include "solvers/sections/receivers_section.hpp"

namespace spillway::propagation {

/// Reads [time] so that the run stops at or just past time.end, on a sample. It warns of samples
/// that alias the sources, and of sources that have no time to be heard. It fits formulas'
/// bands to the run.
Clock read_recording_clock(const DeckValue& deck, Sources& sources, const StepLimits& limits,
                           std::optional<double> interval, Receivers& receivers);

}  // namespace spillway::propagation
