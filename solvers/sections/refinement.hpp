#pragma once

#include "core/grid.hpp"
#include "io/deck/deck.hpp"

namespace spillway {

/// The grid of the same size whose spacings along `axes` are at most `spacing`.
Grid refined(const Grid& grid, double spacing, const Triple<bool>& axes = {true, true, true});

/// "use a spacing of ...", with every key that must change for the deck to describe the same
/// problem on the `finer` grid. `other_keys` are the equation's own.
std::string refinement_advice(const DeckValue& deck, const Grid& grid, const Grid& finer,
                              std::vector<std::string> other_keys = {});

/// As a deck would give it: one number, or three.
std::string format_spacing(const Grid& grid);

}  // namespace spillway
