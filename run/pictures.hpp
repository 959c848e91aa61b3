#pragma once

#include "run/loaded_grid.hpp"
#include "run/quantity.hpp"

namespace spillway {

// Every rank calls a function that takes a loaded grid, and only the lead gets the PNG.

/// The first few quantities of some groups, each in the cells of its group. `moment` follows each
/// one's name in its title.
std::string draw_quantities(LoadedGrid& grid, const std::vector<QuantityGroup>& groups,
                            const std::string& moment);

struct DrawnModel {
  std::string png;
  std::string sections;  ///< Empty if there is nothing to outline or mark.
};

/// Draws the materials or the medium, with the sources and receivers. Its sections also cut through
/// the middle of each of the `boxes`.
DrawnModel draw_model(LoadedGrid& grid, const std::vector<Selection>& boxes);
/// Draws the same from the inputs, where no grid is loaded.
DrawnModel draw_model(const Equation& equation);

}  // namespace spillway
