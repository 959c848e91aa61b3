#pragma once

#include "solvers/heat/settings.hpp"

namespace spillway::heat {

/// Refuses films, emissivities and temperatures that cannot be, up to time `end`.
void check_surfaces(const DeckValue& deck, const Settings& settings, double end);

}  // namespace spillway::heat
