#pragma once

#include "solvers/heat/settings.hpp"

namespace spillway::heat {

/// A cell of matter on one of the grid's faces, if there is any.
std::optional<Triple<Index>> matter_on_face(Settings& settings, int face);

/// Refuses a deck with no matter, or whose heated and cooled faces touch none. Warns of a face or a
/// source that void makes idle.
void check_voids(const DeckValue& deck, Settings& settings);

/// That of the first matter on a face; 0 if it has none.
double conductivity_on_face(Settings& settings, int face);

}  // namespace spillway::heat
