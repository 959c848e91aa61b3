#pragma once

#include <string>
#include <vector>

#include "core/selection.hpp"

namespace spillway {

/// A cut through the middle of a grid.
struct Section {
  int across;  ///< The axis drawn to the right.
  int up;      ///< The axis drawn upwards.
  Selection cells;
  std::vector<double> values;  ///< In C order, and NaN in void; the caller fills them in.
};

/// The three mid-planes of a grid, or the one of a 2D or 1D grid, thinned to a picture's size.
std::vector<Section> preview_sections(const Grid& grid);

struct PreviewStyle {
  bool signed_field = false;  ///< Colours diverge from zero, equally far each way.
  bool z_downwards = false;   ///< For depth.
};

/// A PNG of the sections side by side, in true proportion, with one colour bar.
std::string draw_preview(const std::string& title, const Grid& grid,
                         const std::vector<Section>& sections, const PreviewStyle& style = {});

}  // namespace spillway
