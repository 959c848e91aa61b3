#pragma once

#include "solvers/heat/settings.hpp"

namespace spillway::heat {

/// Refuses films, emissivities and temperatures that cannot be, up to time `end`.
void check_surfaces(const DeckValue& deck, const Settings& settings, double end);

/// The temperatures that the matter starts with.
formula::Interval starting_temperatures(const Settings& settings);

/// The same with those of the surfaces, up to time `end`.
formula::Interval stated_temperatures(const Settings& settings, double end);

/// The temperature that cells hold their difference from. Curves are finest near it, so where
/// properties vary it is the lowest that the deck starts with.
double reference_of(const DeckValue& deck, const Settings& settings);

}  // namespace spillway::heat
