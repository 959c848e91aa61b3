#pragma once

#include <concepts>

#include "core/portable.hpp"
#include "core/range.hpp"

namespace spillway {

/// Every back end sums a row in this order. It is cut into runs of cells, and lane i takes runs i,
/// i + lanes, ... in turn. Then the lanes are added in turn.
inline constexpr int row_lanes = 32;
inline constexpr int row_run = 16;

/// Work on a few cells of each row of some planes, with sums over each row. The operation has:
///
///   using Sums = Array<double, 8>;
///   Range planes;
///   int columns, rows;
///   Row row(int y, int z) const;
///
/// `row.busy(x)` has a bit for each cell of the run from x that needs `row.visit(x, sums)`, and
/// `row.finish(sums)` takes the row's totals.
template <class Operation>
concept RowLoop = requires(const Operation& operation, typename Operation::Sums sums) {
  { operation.row(0, 0).busy(0) } -> std::same_as<unsigned>;
  operation.row(0, 0).finish(sums);
};

/// The place of the lowest bit that is set. There must be one.
SPILLWAY_PORTABLE int lowest_bit(unsigned bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

/// Returns whether it visited any cell.
template <class Row, class Sums>
SPILLWAY_PORTABLE bool visit_lane(const Row& row, int columns, int lane, Sums& sums) {
  bool any = false;
  for (int first = lane * row_run; first < columns; first += row_lanes * row_run) {
    for (unsigned busy = row.busy(first); busy != 0; busy &= busy - 1) {
      row.visit(first + lowest_bit(busy), sums);
      any = true;
    }
  }
  return any;
}

/// One thread does a whole row.
template <RowLoop Operation>
SPILLWAY_PORTABLE void visit_row(const Operation& operation, int y, int z) {
  using Sums = typename Operation::Sums;
  const auto row = operation.row(y, z);
  Sums totals{};
  Sums own{};
  for (int lane = 0; lane < row_lanes && lane * row_run < operation.columns; ++lane) {
    if (visit_lane(row, operation.columns, lane, own)) {
      for (int i = 0; i < Sums::size; ++i) {
        totals[i] += own[i];
      }
      own = {};
    }
  }
  row.finish(totals);
}

}  // namespace spillway
