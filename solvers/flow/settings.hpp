#pragma once

#include "solvers/multigrid/aggregates.hpp"
#include "solvers/scan/settings.hpp"

namespace spillway::flow {

scan::DeckForm deck_form();

/// Whether one of the user's faces is a wall, where the drive is not applied to it.
bool is_wall(const scan::Settings& settings, int face);

/// The fluid is of one kind, and the solid of none. It refuses a deck whose flow has no answer.
multigrid::Kinds read_kinds(const scan::Settings& settings);

}  // namespace spillway::flow
