#pragma once

#include "io/deck/deck.hpp"
#include "io/formula/painted_volume.hpp"

namespace spillway {

/// The label of the material that a key names.
std::size_t read_material_name(const DeckValue& key, const std::vector<DeckValue>& materials);

struct Shape {
  DeckValue table;
  Paint paint;      ///< Its value is its material's label.
  double thinnest;  ///< In cells; infinite for a formula.
  double misfit;    ///< The cells get a side of a box wrong by up to this part of its length.
};

/// Reads every [[shape]], whose materials are among those tables. Along an axis of one cell, a
/// shape is cut where it is nearest to its own middle within that cell.
std::vector<Shape> read_shapes(const DeckValue& list, const std::vector<DeckValue>& materials,
                               const Grid& grid);

}  // namespace spillway
