#pragma once

#include "solvers/heat/settings.hpp"
#include "solvers/multigrid/aggregates.hpp"

// A steady state needs a way for heat to leave each piece of matter.
namespace spillway::heat {

/// Refuses a deck that names none.
void check_outlets(const DeckValue& deck, const Settings& settings);

bool may_have_trapped_pieces(const Settings& settings);

/// Refuses a loaded grid in which void cuts a heated piece off from all of them.
void check_pieces(const DeckValue& deck, const Settings& settings, const Equation& equation,
                  const multigrid::Aggregates& aggregates, FieldStore& store);

}  // namespace spillway::heat
