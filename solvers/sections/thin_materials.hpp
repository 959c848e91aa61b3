#pragma once

#include <functional>

#include "core/grid.hpp"
#include "io/deck/deck.hpp"
#include "solvers/overview.hpp"

namespace spillway {

/// What an equation does with thin materials, if it is not one of conduction.
struct ThinRule {
  std::string harm;  ///< Words that follow "so".
  /// How the centres show it: with parts or gaps that none touches, in the wrong amount, or in
  /// about the right one.
  enum Showing { lost, miscounted, ragged };
  enum Cure { none, partial, whole, needless };
  /// How far it mends a material by taking its part of each cell. A whole cure, or a needless one,
  /// has no warning.
  std::function<Cure(int label, Showing showing)> average;
  /// If it is set, a box is warned of whose side the cells get wrong by more than this part.
  std::optional<double> most_misfit;
};

/// Warns of each material that fills no cell. Given their `regions`, as in Image, it also warns
/// where the cells misshape a material that is too thin for them, and names a spacing that would
/// do. Returns, by label, those that the `rule` averages instead.
std::vector<bool> warn_of_thin_materials(const DeckValue& deck,
                                         const std::vector<MaterialFraction>& materials,
                                         const std::vector<std::string>& regions, const Grid& grid,
                                         const std::optional<ThinRule>& rule);

}  // namespace spillway
