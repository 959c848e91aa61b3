#include "io/formula/grid_formula.hpp"

#include <tuple>

#include "io/formula/gauss.hpp"
#include "io/formula/quadrature.hpp"

namespace spillway::formula {

std::vector<CellBox> BlockValues::boxes() const {
  constexpr Index box_cells = 4096;
  constexpr Index usual_columns = 128;
  const Index columns =
      std::min(row_cells, std::max(usual_columns, box_cells / std::max<Index>(block.rows(), 1)));
  const Index rows = std::clamp<Index>(block.y.size(), 1, box_cells / columns);
  const Index planes = box_cells / columns / rows;
  std::vector<CellBox> all;
  for (Index z = block.z.begin; z < block.z.end; z += planes) {
    for (Index y = block.y.begin; y < block.y.end; y += rows) {
      for (Index x = 0; x < row_cells; x += columns) {
        all.push_back({Range{x, std::min(x + columns, row_cells)}, block.y.clipped({y, y + rows}),
                       block.z.clipped({z, z + planes})});
      }
    }
  }
  return all;
}

GridFormula::GridFormula(Expression formula, const Grid& grid)
    : formula_(std::move(formula)), grid_(grid) {
  for (int axis = 0; axis < 3; ++axis) {
    shape_[axis] = formula_.uses(axis) ? grid.shape[axis] : 1;
  }
}

Region GridFormula::region_of(const CellBox& box) const {
  Region region;
  for (int axis = 0; axis < 3; ++axis) {
    const auto face = [&](Index cell) {
      const double place = static_cast<double>(cell) + grid_.centre_offset() - 0.5;
      return std::clamp(grid_.origin[axis] + place * grid_.spacing[axis], grid_.origin[axis],
                        grid_.far_face(axis));
    };
    region[axis] = {face(box[axis].begin), face(box[axis].end)};
  }
  return region;
}

Bounds GridFormula::bounds_in(const CellBox& box) const {
  return formula_.bounds(interior_of(region_of(box)));
}

double GridFormula::at_centre(const Triple<Index>& cell) const {
  return formula_.at(
      {grid_.centre(0, cell[0]), grid_.centre(1, cell[1]), grid_.centre(2, cell[2])});
}

int GridFormula::axis_to_halve(const CellBox& box, const Bounds& bounds) const {
  const auto gain = [&](int axis) {
    const double length = static_cast<double>(box[axis].size()) * grid_.spacing[axis];
    const double swing = bounds.values.width();
    const double change =
        bounds.breaks[axis] ? swing : std::min(swing / 2, bounds.slope[axis] * length);
    return std::tuple(box[axis].size() > 1, change, box[axis].size());
  };
  return std::ranges::max(std::array{0, 1, 2}, {}, gain);
}

Triple<Index> GridFormula::extreme_cell(double sign) const {
  const auto reach = [&](const CellBox& part) {
    const Interval values = bounds_in(part).values;
    return sign > 0 ? std::pair(values.high, values.low) : std::pair(-values.low, -values.high);
  };
  CellBox box = all();
  while (cells_in(box) > 1) {
    box = std::ranges::max(halves_of(box, axis_to_halve(box, bounds_in(box))), {}, reach);
  }
  return {box[0].begin, box[1].begin, box[2].begin};
}

void GridFormula::fill(const CellBox& box, const Triple<int>& points,
                       const BlockValues& out) const {
  thread_local Triple<std::vector<double>> coordinates;
  thread_local std::vector<double> values;
  const Index columns = box[0].size();
  const Index rows = box[1].size() * box[2].size();
  values.resize(rows * columns);
  for (int number = 0; number < points[0] * points[1] * points[2]; ++number) {
    const Triple<int> point{number % points[0], number / points[0] % points[1],
                            number / points[0] / points[1]};
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const GaussRule rule = gauss_rule(points[axis]);
      weight *= rule.weights[point[axis]];
      coordinates[axis].resize(axis == 0 ? columns : rows);
      const Index repeats = axis == 2 ? box[1].size() : 1;
      for (Index i = 0; i < std::ssize(coordinates[axis]); ++i) {
        const Index cell = box[axis].begin + (axis == 0 ? i : i / repeats % box[axis].size());
        coordinates[axis][i] =
            grid_.centre(axis, cell) + rule.points[point[axis]] * grid_.spacing[axis];
      }
    }
    formula_.evaluate({coordinates[0], coordinates[1], coordinates[2]}, values);
    for (Index row = 0; row < rows; ++row) {
      const double* own = &values[row * columns];
      double* sums = &out.at(box[0].begin, box[1].begin + row % box[1].size(),
                             box[2].begin + row / box[1].size());
      for (Index x = 0; x < columns; ++x) {
        sums[x] = number == 0 ? weight * own[x] : sums[x] + weight * own[x];
      }
    }
  }
}

}  // namespace spillway::formula
