#pragma once

#include "solvers/heat/settings.hpp"

namespace spillway::heat {

/// All but the error of rounding.
Overview overview_of(const Settings& settings, const Clock& clock);

/// That of all the sources up to time `end`, before their histories.
FieldRange source_range(const Sources& sources, double end);

/// The largest factor that any history puts on those, up to the time `end`.
double strongest_history(const Sources& sources, double end);

}  // namespace spillway::heat
