#pragma once

#include <concepts>
#include <cstdint>

#include "core/layout.hpp"
#include "core/selection.hpp"
#include "kernels/grid_values.hpp"

namespace spillway {

/// Work made of `size()` items that depend on nothing but their number.
template <class Operation>
concept ItemLoop = requires(const Operation& operation, Index item) {
  { operation.size() } -> std::same_as<Index>;
  operation(item);
};

struct alignas(16) WideWord {
  std::array<std::uint32_t, 4> bits;
};

/// Copies whole planes from one array to another or, if there is no first, sets them to 0.
template <class Word>
struct PlaneCopy {
  Range planes;
  PlaneRing<const Word> from;
  PlaneRing<Word> to;

  /// Items are runs of words, so that few of them pay for the division.
  static constexpr Index run = 4;

  constexpr Index runs_per_plane() const { return ceil_div(to.stride, run); }
  constexpr Index size() const { return planes.size() * runs_per_plane(); }

  SPILLWAY_PORTABLE void operator()(Index item) const {
    const auto z = static_cast<int>(planes.begin + item / runs_per_plane());
    for (Index word = item % runs_per_plane(); word < to.stride; word += runs_per_plane()) {
      to.plane(z)[word] = from.base != nullptr ? from.plane(z)[word] : Word{};
    }
  }
};

/// Packs the selected cells of some planes densely, in C order.
template <class Real>
struct Gather {
  Selection selection;  ///< On the storage axes.
  Range positions;      ///< Along `selection[2]`.
  GridValues<Real> field;
  Real* packed;

  constexpr Index size() const {
    return selection[0].count * selection[1].count * positions.size();
  }

  /// The y and z of a row of the packed array.
  SPILLWAY_PORTABLE std::array<int, 2> place_of(Index row) const {
    return {static_cast<int>(selection[1].at(row % selection[1].count)),
            static_cast<int>(selection[2].at(positions.begin + row / selection[1].count))};
  }

  SPILLWAY_PORTABLE void operator()(Index item) const {
    const auto [y, z] = place_of(item / selection[0].count);
    packed[item] = field.at(static_cast<int>(selection[0].at(item % selection[0].count)), y, z);
  }
};

/// One column's or row's part in a weighted sum.
struct Tap {
  Index offset;  ///< In cells, from the start of the row or the plane.
  double weight;
};

/// A weighted sum of cells that all lie in one plane, and so in one tile.
struct PlaneSum {
  int z;
  double weight;
  Range column_taps;
  Range row_taps;
};

struct TapSums {
  const PlaneSum* sums;
  Index count;
  const Tap* taps;
  double* results;
};

template <class Real>
struct StoredCells {
  PlaneRing<const Real> values;

  SPILLWAY_PORTABLE Real operator()(int z, Index offset) const { return values.plane(z)[offset]; }
};

/// Evaluates PlaneSums, each in the order of its taps, over StoredCells or the like.
template <class Cells>
struct SumTaps : TapSums {
  Cells cells;

  constexpr Index size() const { return count; }

  SPILLWAY_PORTABLE void operator()(Index item) const {
    const PlaneSum sum = sums[item];
    double total = 0;
    for (Index y = sum.row_taps.begin; y < sum.row_taps.end; ++y) {
      double along_row = 0;
      for (Index x = sum.column_taps.begin; x < sum.column_taps.end; ++x) {
        along_row +=
            taps[x].weight * static_cast<double>(cells(sum.z, taps[y].offset + taps[x].offset));
      }
      total += taps[y].weight * along_row;
    }
    results[item] = sum.weight * total;
  }
};

}  // namespace spillway
