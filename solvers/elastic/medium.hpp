#pragma once

#include "solvers/elastic/inventory.hpp"
#include "solvers/sections/image.hpp"

namespace spillway::elastic {

/// What the nodes hold, from [elastic]'s fields or from materials.
struct Medium {
  Rocks rocks;
  DeckValue key;  ///< Faults in reading it are blamed on this.
  Inventory inventory;
  std::optional<DeckValue> loss_key;  ///< The first, if the deck has any.
  std::optional<Image> image;
  std::vector<bool> is_void;  ///< By label.
  /// Keys that would keep the files in place on a finer grid.
  std::vector<std::string> spacing_keys;
  std::optional<ScanBox> scan;
};

/// Of the file that the grid takes after, if the deck names one.
std::optional<FileOutline> medium_outline(const DeckValue& deck);

/// It calls `before_long_census` before it reads all of a large model.
Medium read_medium(const DeckValue& deck, const Grid& grid, Ranks& ranks,
                   const std::function<void()>& before_long_census);

}  // namespace spillway::elastic
