#pragma once

#include "solvers/sections/input_field.hpp"

// The values of [image], before they are given to materials.
namespace spillway {

struct Voxels {
  std::unique_ptr<Volume> values;  ///< Cropped and thresholded, but not yet repeated.
  std::string formula;             ///< Gives the same values, if the image is a formula.
};

Voxels read_voxels(const DeckValue& image, const Grid& grid);

/// What an image's `crop` leaves of its file, as stored.
std::unique_ptr<Volume> open_cropped_image(const DeckValue& image);

/// Where the image's whole file would lie, if it has a `crop`.
std::optional<Grid> uncropped_scan(const DeckValue& image, const Grid& grid);

/// Its shape is what its crop and its repeats make it. A formula has none.
std::optional<FileOutline> image_outline(const DeckValue& image);

}  // namespace spillway
