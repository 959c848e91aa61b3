#pragma once

#include "solvers/sections/input_field.hpp"

// The values of [image], before they are given to materials.
namespace spillway {

struct Voxels {
  std::unique_ptr<Volume> values;  ///< Cropped and thresholded, but not yet repeated.
  std::string formula;             ///< The same as a formula, if the image is one.
};

Voxels read_voxels(const DeckValue& image, const Grid& grid);

/// What an image's `crop` leaves of its file, as stored.
std::unique_ptr<Volume> open_cropped_image(const DeckValue& image);

/// Its shape is what its crop and its repeats make it. A formula has none.
std::optional<FileOutline> image_outline(const DeckValue& image);

}  // namespace spillway
