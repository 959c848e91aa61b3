#pragma once

#include "kernels/rows.hpp"
#include "kernels/stencil.hpp"
#include "solvers/flow/update.hpp"

namespace spillway::flow {

/// Sums over the open faces.
enum Column : int {
  velocity_column,  ///< The first of three.
  squares_column = 3,
  work_column,         ///< Of the drive and the pressure.
  dissipation_column,  ///< By the friction.
  throats_column,      ///< The part of that in gaps too narrow for their cells.
  survey_columns,
};

/// Finds those of each row. The sweep watches the faces where the drive is applied.
template <class Real>
struct Survey {
  static constexpr bool divisible_by_rows = true;
  using Sums = Array<double, survey_columns>;

  Range planes;
  int columns;
  int rows;
  GeneralSweep<Forces<Real>> sweep;
  PlaneRing<double> found;

  struct Row {
    const Survey& work;
    int y;
    int z;

    SPILLWAY_PORTABLE unsigned busy(int first) const {
      return (1U << (work.columns - first < row_run ? work.columns - first : row_run)) - 1;
    }

    SPILLWAY_PORTABLE void visit(int x, Sums& sums) const {
      using Source = typename UntiledSweep<Forces<Real>>::template Source<true>;
      const SweepGrid& grid = work.sweep.grid;
      const Source source{work.sweep, x, y, z};
      const Cell<Forces<Real>, Source> cell{
          work.sweep, source, x,
          y,          z,      grid.faces_at(0, x) | grid.faces_at(1, y) | grid.faces_at(2, z)};
      add<0>(cell, sums);
      add<1>(cell, sums);
      add<2>(cell, sums);
    }

    SPILLWAY_PORTABLE void finish(const Sums& sums) const {
      SPILLWAY_UNROLL
      for (int column = 0; column < survey_columns; ++column) {
        work.found.plane(z)[y * survey_columns + column] = sums[column];
      }
    }

    template <int Along, class Cell>
    SPILLWAY_PORTABLE void add(const Cell& cell, Sums& sums) const {
      const Forces<Real>& forces = work.sweep.update;
      if (forces.template walls<Along>(cell) == Walls::closed) {
        return;
      }
      const double velocity = cell(Forces<Real>::velocity + Along);
      // Half of the fluid around an end face lies beyond the sample.
      const double share = (cell.faces >> (2 * Along) & 3U) != 0 ? 0.5 : 1;
      const double carried = share * velocity;
      const double friction = forces.template friction<Along>(cell);
      sums[velocity_column + Along] += carried;
      sums[squares_column] += carried * velocity;
      sums[work_column] += carried * forces.template push<Along>(cell);
      sums[dissipation_column] += carried * friction;
      // In a gap of one or two cells, the walls make all the friction. In a wide one, the fluid on
      // the other side cancels most of their pull.
      if (const double walls = forces.template wall_weight<Along>(cell); walls > 0) {
        sums[throats_column] += share * friction * friction / walls;
      }
    }
  };

  SPILLWAY_PORTABLE Row row(int y, int z) const { return {*this, y, z}; }
};

/// For the sums over cross-sections.
template <class RealType>
struct OwnValue {
  using Real = RealType;
  static constexpr int radius = 1;
  static constexpr bool labelled = false;
  static constexpr int inputs = 0;

  SPILLWAY_PORTABLE Real operator()(const Point<Real, 1, 0>& cell) const {
    return cell.value.centre;
  }
};

}  // namespace spillway::flow
