#pragma once

#include <functional>

#include "core/grid.hpp"
#include "io/deck/deck.hpp"
#include "solvers/overview.hpp"

namespace spillway {

/// What an equation does with thin materials, if it is not one of conduction.
struct ThinRule {
  std::string harm;  ///< Words that follow "so".
  enum Cure { none, partial, whole };
  /// How far it mends a material by taking its part of each cell. Only a whole cure needs no
  /// warning. A `lost` material has parts or gaps that no centre touches.
  std::function<Cure(int label, bool lost)> average;
};

/// Warns of each material that fills no cell. Given their `regions`, as in Image, it also warns
/// where the cells misshape a material that is too thin for them, and names a spacing that would
/// do. Returns, by label, those that the `rule` averages instead.
std::vector<bool> warn_of_thin_materials(const DeckValue& deck,
                                         const std::vector<MaterialFraction>& materials,
                                         const std::vector<std::string>& regions, const Grid& grid,
                                         const std::optional<ThinRule>& rule);

}  // namespace spillway
