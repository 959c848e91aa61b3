#include "solvers/wave/fluids.hpp"

namespace spillway::wave {

std::vector<Fluid> Fluids::at(const Grid& grid, const Positions& positions) const {
  struct Wanted {
    Index row;
    Index x;
    std::size_t number;
  };
  const Triple<Index>& shape = inputs.shape();
  std::vector<Wanted> wanted;
  for (const Triple<double>& position : positions) {
    const auto node = [&](int axis) {
      return std::clamp<Index>(std::llround(grid.index_at(axis, position[axis])), 0,
                               shape[axis] - 1);
    };
    wanted.push_back({node(2) * shape[1] + node(1), node(0), wanted.size()});
  }
  const auto place_of = [](const Wanted& one) { return std::pair(one.row, one.x); };
  std::ranges::sort(wanted, {}, place_of);
  std::vector<Fluid> found(positions.size());
  for (auto first = wanted.begin(), last = first; first != wanted.end(); first = last) {
    // Rows that follow each other are read together.
    for (++last; last != wanted.end() && last->row <= last[-1].row + 1;) {
      ++last;
    }
    for (const Block& block : blocks_of(shape, {first->row, last[-1].row + 1})) {
      inputs.visit(block, [&](Index row, Range columns, std::span<const double> own) {
        const Index whole = block.z_of(row) * shape[1] + block.y_of(row);
        for (auto one = std::ranges::lower_bound(first, last, std::pair(whole, columns.begin), {},
                                                 place_of);
             one != last && one->row == whole && one->x < columns.end; ++one) {
          found[one->number] = recipe(own);
        }
      });
    }
  }
  return found;
}

}  // namespace spillway::wave
