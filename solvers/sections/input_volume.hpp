#pragma once

#include "io/deck/deck.hpp"
#include "io/volume/open_volume.hpp"

namespace spillway {

/// What a deck's file has to say to its grid.
struct FileOutline {
  DeckValue table;
  Triple<Index> shape;
  StatedGeometry geometry;
  bool is_image = false;  ///< An image's voxels are the grid's cells. A field is resampled.

  std::string name() const { return table["file"].text(); }
};

/// A file of voxels that a deck names, with its values as the file says that they are meant.
struct InputVolume {
  DeckValue table;
  std::unique_ptr<Volume> values;
  FileHeader header;

  FileOutline outline() const { return {table, values->shape(), header.geometry}; }
};

enum class InputRole {
  field,
  field_in_depth,
  image,   ///< What marks a gap in its file is a value like any other.
  wavelet  ///< Its `type` is the wavelet's, not the file's.
};

/// Opens the file that a table of those keys describes.
InputVolume open_input(const DeckValue& table, InputRole role = InputRole::field);

/// The factor that a field's `scale` key gives, if it has one.
std::optional<double> stated_scale(const InputVolume& input);

}  // namespace spillway
