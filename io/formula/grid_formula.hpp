#pragma once

#include "core/grid.hpp"
#include "io/formula/expression.hpp"
#include "io/volume/volume.hpp"

namespace spillway::formula {

/// Some of a grid's cells.
using CellBox = Triple<Range>;

inline Index cells_in(const CellBox& box) {
  return box[0].size() * box[1].size() * box[2].size();
}

inline CellBox box_of(const Triple<Index>& cell) {
  return {Range{cell[0], cell[0] + 1}, {cell[1], cell[1] + 1}, {cell[2], cell[2] + 1}};
}

inline std::array<CellBox, 2> halves_of(const CellBox& box, int axis) {
  std::array<CellBox, 2> halves{box, box};
  halves[0][axis].end = halves[1][axis].begin = box[axis].begin + box[axis].size() / 2;
  return halves;
}

/// Where the values of a block of whole rows go.
struct BlockValues {
  Block block;
  Index row_cells;
  std::span<double> values;

  double& at(Index x, Index y, Index z) const {
    return values[((z - block.z.begin) * block.y.size() + y - block.y.begin) * row_cells + x];
  }
  /// Cuts it into boxes that are small enough for a core's cache.
  std::vector<CellBox> boxes() const;
};

/// A formula on a grid. Along an axis that the formula does not use, one cell stands for all.
class GridFormula {
 public:
  GridFormula(Expression formula, const Grid& grid);

  const Expression& formula() const { return formula_; }
  const Grid& grid() const { return grid_; }
  const Triple<Index>& shape() const { return shape_; }
  CellBox all() const { return {Range{0, shape_[0]}, {0, shape_[1]}, {0, shape_[2]}}; }

  /// A node's cell reaches half a spacing each way, but not beyond the end nodes.
  Region region_of(const CellBox& box) const;
  Bounds bounds_in(const CellBox& box) const;
  double at_centre(const Triple<Index>& cell) const;
  /// The axis along which halving a box of several cells tightens its `bounds` most.
  int axis_to_halve(const CellBox& box, const Bounds& bounds) const;

  /// A cell where the formula times `sign` is greatest, or at least where it may be.
  Triple<Index> extreme_cell(double sign) const;

  /// Sets each cell of a box by a Gauss rule of so many points along each axis.
  void fill(const CellBox& box, const Triple<int>& points, const BlockValues& out) const;

 private:
  Expression formula_;
  Grid grid_;
  Triple<Index> shape_{};
};

}  // namespace spillway::formula
