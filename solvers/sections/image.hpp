#pragma once

#include "solvers/early_check.hpp"
#include "solvers/sections/input_field.hpp"

namespace spillway {

struct Image {
  InputField labels;                        ///< Each voxel's position among the materials.
  std::vector<MaterialFraction> materials;  ///< A fraction of 0 means that it fills no cell at all.
  /// For each material, a formula that is 1 in it and 0 elsewhere. A file has none.
  std::vector<std::string> regions;
};

/// The tables of [[material]], in label order. `properties` are the equation's own keys in them.
std::vector<DeckValue> material_tables(const DeckValue& deck, const KeyList& properties);

/// Reads the deck's [image], and warns of `materials` that its cells do not show as they are.
Image read_image(const DeckValue& deck, const std::vector<DeckValue>& materials, const Grid& grid,
                 const EarlyCheck& check_early);

/// Its shape includes its repeats. A formula has none.
std::optional<FileOutline> image_outline(const DeckValue& image);

}  // namespace spillway
