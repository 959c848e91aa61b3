#pragma once

#include "solvers/heat/parts/exchange.hpp"
#include "solvers/sections/pattern_means.hpp"

namespace spillway::heat {

/// Takes a Pattern's mean over a span of time and each cell of a box, or each one's exposed faces.
template <class Real>
struct PatternMeans {
  static constexpr int widest_strip = 1;
  static constexpr int cell_cost = 256;
  enum Place { in_cells, on_grid_face, on_exposed_faces };

  Box box;
  int first_column;
  Place place;
  formula::Cover cover;
  const formula::Instruction* instructions;
  formula::Interval time;
  formula::Quadruple<double> shifts;
  Triple<double> origin;  ///< This and the spacing are on the user's axes.
  Triple<double> spacing;
  Edges edges;
  const Substance<Real>* substances;
  PlaneRing<const Label> labels;
  PlaneRing<const Label> areas;
  PatternValues<Real> means;

  template <int Width>
  SPILLWAY_PORTABLE auto strip(int column, int row, int z) const {
    return [this, x = first_column + column, y = box.first_row + row, z](int /*lane*/)
               SPILLWAY_INLINE {
                 if (place != on_exposed_faces || areas.plane(z)[y * edges.layout.pitch + x] != 0) {
                   means.at(x, y, z) = static_cast<Real>(mean_at(x, y, z));
                 }
               };
  }

 private:
  SPILLWAY_PORTABLE double mean_at(int x, int y, int z) const {
    const Triple<int> stored{x, y, static_cast<int>(wrap(z, edges.layout.nz))};
    formula::Region cell{};
    unsigned beside_void = 0;  // A bit for each of the user's faces.
    const Star<Label, 1> around = star_at<1>(labels, edges, x, y, z);
    SPILLWAY_UNROLL
    for (int along = 0; along < 3; ++along) {
      const int axis = edges.layout.user_axis[along];
      cell[axis] = {origin[axis] + stored[along] * spacing[axis],
                    origin[axis] + (stored[along] + 1) * spacing[axis]};
      beside_void |= (substances[around.below[along][0]].is_void() ? 1U : 0U) << (2 * axis);
      beside_void |= (substances[around.above[along][0]].is_void() ? 2U : 0U) << (2 * axis);
    }
    if (substances[around.centre].is_void()) {
      return 0;
    }
    // So that "z >= top" holds on the top, whatever the rounding.
    constexpr double outwards = 1e-6;
    double sum = 0;
    double weights = 0;
    for (unsigned faces = place == on_exposed_faces ? beside_void : 1; faces != 0;
         faces &= faces - 1) {
      formula::Region part = cell;
      double weight = 1;
      if (place == on_exposed_faces) {
        const int face = lowest_bit(faces);
        formula::Interval& side = part[face / 2];
        side.low = side.high = face % 2 == 0 ? side.low - outwards * spacing[face / 2]
                                             : side.high + outwards * spacing[face / 2];
        weight = 1 / spacing[face / 2];
      }
      sum += weight * mean_over(part, place == in_cells ? beside_void : 0);
      weights += weight;
    }
    return weights > 0 ? sum / weights : 0;
  }

  SPILLWAY_PORTABLE double mean_over(const formula::Region& part, unsigned beside_void) const {
    double sum = 0;
    SPILLWAY_ROLLED
    for (int number = 0; number < cover.count; ++number) {
      const formula::CoverBox& own = cover.boxes[number];
      formula::Quadruple<AxisPoints> points;
      points[formula::time_axis] = {own, formula::time_axis, time, time.high - time.low,
                                    shifts[formula::time_axis]};
      bool overlaps = points[formula::time_axis].count > 0;
      for (int axis = 0; axis < 3 && overlaps; ++axis) {
        // A source that ends short of the void's centre is meant for this cell.
        formula::Interval side = part[axis];
        const double half = spacing[axis] / 2;
        side.low -=
            (beside_void >> (2 * axis) & 1U) != 0 && own.sides[axis].low > side.low - 1.02 * half
                ? half
                : 0;
        side.high +=
            (beside_void >> (2 * axis) & 2U) != 0 && own.sides[axis].high < side.high + 1.02 * half
                ? half
                : 0;
        points[axis] = {own, axis, side, spacing[axis], shifts[axis]};
        overlaps = points[axis].count > 0;
      }
      sum += overlaps ? weighted_sum({instructions + own.instructions.begin,
                                      static_cast<int>(own.instructions.size())},
                                     points)
                      : 0;
    }
    return sum;
  }
};

}  // namespace spillway::heat
