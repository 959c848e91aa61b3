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
  bool is_confined;  ///< The formula is 0 outside the matter's true shape.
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
    double sum = 0;
    double weights = 0;
    for (unsigned faces = place == on_exposed_faces ? beside_void : 1; faces != 0;
         faces &= faces - 1) {
      formula::Region part = cell;
      double weight = 1;
      if (place == on_exposed_faces) {
        const int face = lowest_bit(faces);
        formula::Interval& side = part[face / 2];
        side.low = side.high = on_surface(face, face % 2 == 0 ? side.low : side.high);
        weight = 1 / spacing[face / 2];
      }
      sum += weight * mean_over(part, place == in_cells ? beside_void : 0);
      weights += weight;
    }
    return weights > 0 ? sum / weights : 0;
  }

  /// Where a formula is taken for a voxel's face at some height. The true surface lies within half
  /// a cell of it, and "z >= top" must hold on the top, so it goes beyond any edge that near.
  SPILLWAY_PORTABLE double on_surface(int face, double height) const {
    const int axis = face / 2;
    const double outwards = face % 2 == 0 ? -spacing[axis] : spacing[axis];
    const double cells = (height - origin[axis]) / spacing[axis];
    if (cells < 0.5 || cells > edges.extent(edges.layout.storage_axis(axis)) - 0.5) {
      return height - 1e-6 * outwards;  // The void is across a periodic face, where formulas end.
    }
    double way = 0;
    for (int number = 0; number < cover.count; ++number) {
      const formula::Interval side = cover.boxes[number].sides[axis];
      for (const double edge : {side.low, side.high}) {
        const double beyond = (edge - height) / outwards;
        way = beyond > way && beyond < 0.501 ? beyond : way;
      }
    }
    return height + (way + 1e-6) * outwards;
  }

  /// The axis along which a box spans the fewest cells, as a beam's does along its way in.
  SPILLWAY_PORTABLE int thinnest_axis(const formula::CoverBox& own, unsigned beside_void) const {
    int thinnest = -1;
    double least = HUGE_VAL;
    for (int axis = 0; axis < 3; ++axis) {
      const double cells = (own.sides[axis].high - own.sides[axis].low) / spacing[axis];
      if (cells < least && edges.extent(edges.layout.storage_axis(axis)) > 1) {
        thinnest = axis;
        least = cells;
      }
    }
    return is_confined && beside_void != 0 ? thinnest : -1;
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
      const int inwards = thinnest_axis(own, beside_void);
      for (int axis = 0; axis < 3 && overlaps; ++axis) {
        // What lies in the void beside it is meant for this cell, if that is truly matter or the
        // source ends short of the void's centre.
        formula::Interval side = part[axis];
        const double h = spacing[axis];
        const auto extra = [&](unsigned bit, double overhang) SPILLWAY_INLINE {
          const bool takes =
              (beside_void >> (2 * axis) & bit) != 0 && (axis == inwards || overhang < 0.51 * h);
          return takes ? h : 0;
        };
        side = {side.low - extra(1, side.low - own.sides[axis].low),
                side.high + extra(2, own.sides[axis].high - side.high)};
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
