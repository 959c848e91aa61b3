#pragma once

#include "run/loaded_grid.hpp"
#include "run/quantity.hpp"

namespace spillway {

// Those of these that read a loaded grid are for every rank, and give the lead alone a PNG.

/// The first few quantities of some groups, each in the cells of its group. `moment` follows each
/// one's name in its title.
std::string draw_quantities(LoadedGrid& grid, const std::vector<QuantityGroup>& groups,
                            const std::string& moment);

/// The materials or the medium, with the sources and receivers.
std::string draw_model(LoadedGrid& grid);
/// The same from the inputs, for a plan.
std::string draw_model(const Equation& equation);

}  // namespace spillway
