#pragma once

#include "core/grid.hpp"
#include "solvers/sections/input_volume.hpp"

namespace spillway::wave {

/// The part of a velocity's file that a grid uses.
struct VelocityFile {
  std::unique_ptr<Volume> values;
  Grid model;  ///< Where they lie.
  bool cut;    ///< Whether the file has more.
  double to_metres_per_second;
  std::optional<OtherReading> other_reading;
  bool borrows_spacing = false;  ///< From the grid, along some axis.
};

VelocityFile open_velocity_file(const DeckValue& key, const Grid& grid);

/// Of the file that wave.velocity names, if it names one.
std::optional<FileOutline> velocity_outline(const DeckValue& key);

/// Refuses or warns of a file whose values are no velocities as they are read, but would be if
/// they were read the other way. Returns whether it has warned.
bool doubt_reading(const DeckValue& key, const VelocityFile& file, double fastest);

}  // namespace spillway::wave
