#pragma once

#include "solvers/heat/parts/exchange.hpp"

namespace spillway::heat {

/// Writes a value for each cell of a linear steady problem, which multigrid sums over aggregates.
template <class Real>
struct Balances {
  static constexpr int widest_strip = whole_row;
  static constexpr int cell_cost = 4;
  using Sums = Array<double, ledger_columns>;
  using Row = typename Surroundings<Real>::Row;

  Box box;
  Surroundings<Real> around;
  FixedSources<Real> sources;
  bool writes_sinks;  ///< Otherwise it writes gains.
  PlaneRing<Real> result;

  template <int Width>
  SPILLWAY_PORTABLE auto strip(int x, int y, int z) const {
    return [this, x, row = around.row(y, z),
            cells = result.plane(z) + y * around.edges.layout.pitch + x](int i) SPILLWAY_INLINE {
      cells[i] = without_tiny(static_cast<Real>(value_of(row, x + i)));
    };
  }

 private:
  SPILLWAY_PORTABLE double value_of(const Row& row, int x) const {
    const Label own = row.labels[x];
    if (around.media.substances[own].is_void()) {
      return 0;
    }
    Sums sums{};
    const double outside = around.gain_at(row, x, writes_sinks ? 0 : row.temperatures[x], sums);
    return writes_sinks ? sink(row, x, sums)
                        : outside + sources.at(own, x, row.y, row.z) + around.conducted(row, x);
  }

  /// What the cell loses for each degree that its aggregate's middle warms, in W/(m^3 K). `cold`
  /// has its gains at 0.
  SPILLWAY_PORTABLE double sink(const Row& row, int x, const Sums& cold) const {
    constexpr double cells_to_middle = 3.5;
    Sums warm{};
    around.gain_at(row, x, Real{1}, warm);
    double total = cold[blood_column] - warm[blood_column];
    double best = 0;
    SPILLWAY_UNROLL
    for (int surface = 0; surface < surface_count; ++surface) {
      const double within =
          surface < face_count ? around.media.conductivity(row.labels[x], surface / 2, 0) : best;
      best = portable::max(best, within);
      if (const double loss = cold[surface] - warm[surface]; loss > 0) {
        total += loss * within / (within + cells_to_middle * loss);
      }
    }
    return total;
  }
};

}  // namespace spillway::heat
