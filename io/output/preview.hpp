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
  std::vector<bool> heated;    ///< If it is not empty, the cells that are striped as a source.
};

/// The three mid-planes of a grid, or the one of a 2D or 1D grid, thinned to a picture's size.
std::vector<Section> preview_sections(const Grid& grid);

/// One quantity's sections, side by side and in true proportion. In 1D it is a curve.
struct Preview {
  std::string title;
  Grid grid;
  std::vector<Section> sections;
  bool about_zero = false;   ///< Colours diverge from zero, equally far each way.
  bool z_downwards = false;  ///< For depth.
  /// If there are any, values are positions among them, and a legend replaces the colour bar.
  std::vector<std::string> materials;
  std::vector<std::size_t> voids;  ///< The positions of the materials that are left blank.
  /// Each section shows them all, wherever they lie along the third axis.
  std::vector<Triple<double>> sources;
  std::vector<Triple<double>> receivers;
};

inline constexpr std::size_t most_previews = 6;

/// A PNG of up to `most_previews`, one below another.
std::string draw_previews(const std::vector<Preview>& previews);

}  // namespace spillway
