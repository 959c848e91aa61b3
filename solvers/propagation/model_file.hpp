#pragma once

#include "core/grid.hpp"
#include "solvers/sections/input_volume.hpp"

namespace spillway::propagation {

/// The part of a model's file that a grid uses.
struct ModelFile {
  std::unique_ptr<Volume> values;
  Grid model;     ///< Where they lie.
  bool cut;       ///< Whether the file has more.
  double factor;  ///< That its values still need.
  std::optional<OtherReading> other_reading;
  bool borrows_spacing = false;  ///< From the grid, along some axis.
  std::optional<ScanBox> whole;  ///< The file, before it was cut.
};

/// Only a file that `is_velocity` is converted from the unit that it states.
ModelFile open_model_file(const DeckValue& key, const Grid& grid, bool is_velocity);

/// Of the first file that one of a section's `keys` names, if any does.
std::optional<FileOutline> first_model_outline(const DeckValue& section, const Schema& keys);

/// Refuses or warns of a file whose values are no velocities as they are read, but would be if
/// they were read the other way. Returns whether it has warned.
bool doubt_reading(const DeckValue& key, const ModelFile& file, double fastest);

}  // namespace spillway::propagation
