#pragma once

#include "solvers/heat/settings.hpp"

namespace spillway::heat {

/// Whether a [[statistic]] asks for a thermal dose.
bool wants_dose(const DeckValue& deck);

/// Returns the longest step that a dose allows. It refuses a deck that says nothing of the tissue's
/// temperature, and warns if the deck's own step is far longer.
double step_for_dose(const DeckValue& deck, const Settings& settings);

}  // namespace spillway::heat
