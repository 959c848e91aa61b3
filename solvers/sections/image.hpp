#pragma once

#include "solvers/equation.hpp"
#include "solvers/sections/thin_materials.hpp"
#include "solvers/sections/voxels.hpp"

namespace spillway {

struct Image {
  InputField labels;                        ///< Each voxel's position among the materials.
  std::vector<MaterialFraction> materials;  ///< A fraction of 0 means that it fills no cell at all.
  /// For each material, a formula that is 1 in it and 0 elsewhere. A file has none, and nor
  /// have meshes or very many shapes.
  std::vector<std::string> regions;
  std::vector<bool> averaged;  ///< By label: it is thin, and the ThinRule has taken it on.
};

/// Whether the deck has an [image] or [[shape]]s.
bool has_materials(const DeckValue& deck);

/// The tables of [[material]], in label order. `properties` are the equation's own keys in them.
std::vector<DeckValue> material_tables(const DeckValue& deck, const Schema& properties);

/// Those tables or, in a deck with no materials, the equation's own `section`. It refuses a
/// property that is given in the wrong one. The `additions` may be given in both.
std::vector<DeckValue> property_tables(const DeckValue& section, const DeckValue& deck,
                                       const Schema& properties, const Schema& additions = {});

/// Reads the deck's [image] and paints its [[shape]]s. It warns of `materials` that its cells do
/// not show as they are.
Image read_image(const DeckValue& deck, const std::vector<DeckValue>& materials, const Grid& grid,
                 const EarlyCheck& check_early, const std::optional<ThinRule>& rule = std::nullopt);

/// Where the whole of the deck's [image] lies, if that is a file.
std::optional<ScanBox> scan_box_of(const DeckValue& deck, const Grid& grid);

/// Gives an equation the image's labels as a field, and its materials.
void add_materials(Equation& equation, const Image& image);

}  // namespace spillway
