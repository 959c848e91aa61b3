#pragma once

#include "core/grid.hpp"
#include "io/deck/deck.hpp"

namespace spillway {

using Positions = std::vector<Triple<double>>;

/// A value for each position, from the columns of a file.
struct Points {
  Positions positions;
  std::vector<double> delays;      ///< 0 where no file gives one.
  std::vector<double> amplitudes;  ///< 1 where no file gives one.
  std::vector<std::optional<Triple<double>>> normals;
  std::vector<std::string> names;  ///< Empty unless a file gives some.
};

/// An element is a source with a surface, which has a normal. An offset is that of a receiver from
/// its shot, and so need not lie within the grid.
enum class PointRole { receiver, offset, source, element };

/// Whether a table has any of those keys.
bool has_points(const DeckValue& table);

/// The points of those keys that a table has, in that order, all within the grid.
Points read_points(const DeckValue& table, const Grid& grid, PointRole role);

/// The same for `positions` that a key stands for.
Points points_at(const DeckValue& key, const Positions& positions, const Grid& grid);

Triple<double> read_point(const DeckValue& key);

}  // namespace spillway
