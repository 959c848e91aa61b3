#pragma once

#include <cmath>

#include "solvers/sections/input_field.hpp"

namespace spillway {

/// A small box of a grid's cells, for trials during set-up.
class Patch {
 public:
  /// Of about so many cells, around `centre`. A grid with fewer is taken whole.
  Patch(const Grid& grid, const Triple<Index>& centre, Index most_cells) {
    Triple<int> axes{0, 1, 2};
    std::ranges::sort(axes, {}, [&](int axis) { return grid.shape[axis]; });
    auto room = static_cast<double>(most_cells);
    for (int done = 0; done < 3; ++done) {
      const Index cells = grid.shape[axes[done]];
      const Index side = std::min<Index>(cells, std::llround(std::pow(room, 1.0 / (3 - done))));
      const Index first = std::clamp<Index>(centre[axes[done]] - side / 2, 0, cells - side);
      sides_[axes[done]] = {first, first + side};
      room /= static_cast<double>(side);
    }
  }

  const formula::CellBox& sides() const { return sides_; }
  Index cells() const { return formula::cells_in(sides_); }
  Index stride(int axis) const {
    return (axis > 0 ? sides_[0].size() : 1) * (axis > 1 ? sides_[1].size() : 1);
  }
  /// The grid's index, along an axis, of one of its cells.
  Index place(Index cell, int axis) const {
    return sides_[axis].begin + cell / stride(axis) % sides_[axis].size();
  }

  std::vector<double> read(InputField& field) const {
    const Index row_cells = field.volume().shape()[0];
    std::vector<double> values;
    for (Index z = sides_[2].begin; z < sides_[2].end; ++z) {
      const Index first = z * field.volume().shape()[1];
      for (const Block& block :
           blocks_of(field.volume().shape(), {first + sides_[1].begin, first + sides_[1].end})) {
        const std::vector<double> rows = field.read(block);
        for (auto row = rows.begin(); row != rows.end(); row += row_cells) {
          values.insert(values.end(), row + sides_[0].begin, row + sides_[0].end);
        }
      }
    }
    return values;
  }

 private:
  formula::CellBox sides_;
};

}  // namespace spillway
