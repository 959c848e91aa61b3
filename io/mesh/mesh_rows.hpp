#pragma once

#include <span>

#include "core/grid.hpp"
#include "io/mesh/stl.hpp"

namespace spillway {

/// Says which of a grid's cells have their centres in a mesh, a row at a time. Like a box, it holds
/// its low faces and not its high ones. Any thread may ask.
class MeshRows {
 public:
  /// The mesh is in metres. Along an axis of one cell, it is cut as near to its middle as that cell
  /// allows.
  MeshRows(Mesh mesh, const Grid& grid);

  const Triple<double>& low() const { return low_; }
  const Triple<double>& high() const { return high_; }
  /// About twice its volume over its area, in metres: a plate's thickness.
  double thickness() const;

  /// Sets `inside` to 1 or 0 for the row's cells from `first` on.
  void fill(Index first, Index y, Index z, std::span<double> inside) const;

 private:
  /// Where cells are tested along an axis.
  double sample(int axis, Index cell) const;
  /// Where a line along x enters it and leaves it, by turns.
  std::vector<double> spans_along(double y, double z) const;
  Index bin_of(int axis, double position) const;

  Mesh mesh_;
  Grid grid_;
  Triple<double> low_;
  Triple<double> high_;
  Triple<Index> bins_{1, 1, 1};
  std::vector<std::vector<int>> candidates_;  ///< The triangles that a row may cross, by its bin.
};

}  // namespace spillway
