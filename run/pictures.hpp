#pragma once

#include "run/loaded_grid.hpp"
#include "run/quantity.hpp"

namespace spillway {

// Every rank calls a function that takes a loaded grid, and only the lead gets the PNG.

/// The first few quantities of some groups, each in the cells of its group. `moment` follows each
/// one's name in its title.
std::string draw_quantities(LoadedGrid& grid, const std::vector<QuantityGroup>& groups,
                            const std::string& moment);

/// Draws the materials or the medium, with the sources and receivers.
std::string draw_model(LoadedGrid& grid);
/// Draws that picture from the inputs, since a plan loads no grid.
std::string draw_model(const Equation& equation);

}  // namespace spillway
