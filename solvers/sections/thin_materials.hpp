#pragma once

#include <functional>

#include "core/grid.hpp"
#include "io/deck/deck.hpp"
#include "solvers/overview.hpp"

namespace spillway {

/// What an equation does with thin materials, if it is not one of conduction.
struct ThinRule {
  std::string harm;  ///< Words that follow "so".
  /// Whether it takes that material's part of each cell, so that no warning is due. A `lost` one
  /// has parts that no centre touches.
  std::function<bool(int label, bool lost)> averages;
};

/// Warns of each material that fills no cell. Given their `regions`, as in Image, it also warns
/// where the cells misshape a material that is too thin for them, and names a spacing that would
/// do. Returns, by label, those that the `rule` averages instead.
std::vector<bool> warn_of_thin_materials(const DeckValue& deck,
                                         const std::vector<MaterialFraction>& materials,
                                         const std::vector<std::string>& regions, const Grid& grid,
                                         const std::optional<ThinRule>& rule);

}  // namespace spillway
