#pragma once

#include "solvers/heat/settings.hpp"
#include "solvers/scheme/field_store.hpp"

// A steady state needs a way for heat to leave each piece of matter.
namespace spillway::heat {

/// Refuses a deck that names none.
void check_outlets(const DeckValue& deck, const Settings& settings);

/// Refuses a loaded grid in which void cuts a heated piece off from all of them.
void check_pieces(const DeckValue& deck, const Settings& settings, const Equation& equation,
                  FieldStore& store);

}  // namespace spillway::heat
