#pragma once

#include "core/grid.hpp"
#include "io/deck/deck.hpp"
#include "solvers/overview.hpp"

namespace spillway {

/// Warns of each material that fills no cell. Given their `regions`, as in Image, it also warns
/// where the cells misshape a material that is too thin for them, and names a spacing that would
/// do.
void warn_of_thin_materials(const DeckValue& deck, const std::vector<MaterialFraction>& materials,
                            const std::vector<std::string>& regions, const Grid& grid);

}  // namespace spillway
