#pragma once

#include "solvers/propagation/velocity.hpp"
#include "solvers/sections/image.hpp"
#include "solvers/wave/fluids.hpp"

namespace spillway::wave {

/// What the nodes hold, from [wave]'s fields or from materials.
struct Medium {
  Fluids fluids;
  Speeds speeds;  ///< As the deck states them.
  DeckValue velocity_key;
  std::optional<DeckValue> density_key;  ///< The first, if the deck has any, as is the next.
  std::optional<DeckValue> loss_key;
  std::optional<Image> image;
  std::vector<Fluid> materials;  ///< By label.
  /// Keys that would keep the files in place on a finer grid.
  std::vector<std::string> spacing_keys;
  bool is_averaged;             ///< Some nodes hold a mixture of what is in their cells.
  std::optional<ScanBox> scan;  ///< Its image, or else its first file.
};

/// Of the file that the grid takes after, if the deck names one.
std::optional<FileOutline> medium_outline(const DeckValue& deck);

/// It calls `before_long_census` before it reads all of a large field.
Medium read_medium(const DeckValue& deck, const Grid& grid, Ranks& ranks,
                   const std::function<void()>& before_long_census);

}  // namespace spillway::wave
