#pragma once

#include "core/grid.hpp"
#include "io/deck/deck.hpp"
#include "solvers/overview.hpp"

namespace spillway {

/// The voxel values, both ends included, that stand for one material.
struct ValueRange {
  double low;
  double high;
  int label;
};

/// Warns of each material that fills no cell. If the deck's image is a formula, it also warns where
/// the cells give a material far more or less room than that does, and names a spacing that would
/// do.
void warn_of_thin_materials(const DeckValue& deck, const std::vector<ValueRange>& ranges,
                            const std::vector<MaterialShare>& materials, const Grid& grid);

}  // namespace spillway
