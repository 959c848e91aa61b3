#pragma once

#include <concepts>

#include "core/range.hpp"

namespace spillway {

/// Part of each of some planes.
struct Box {
  int columns;
  int rows;
  Range planes;
  int first_row = 0;  ///< The stored row that is the box's row 0.

  constexpr Index plane_cells() const { return Index{columns} * rows; }
  constexpr Index cells() const { return plane_cells() * planes.size(); }
};

inline constexpr int whole_row = 1 << 30;

struct IgnorePart {
  template <class Part>
  void operator()(const Part& /*part*/) const {}
};

/// Work on each cell of a `box`, in any order. `strip<Width>(x, y, z)` prepares up to `Width` cells
/// of a row, and returns what to call with each one's place among them. `Width` is 1 or the
/// operation's `widest_strip`. A strip may offer the two halves of that call as `load` and `store`.
/// An operation whose cells each cost as much as many updates says how many, as `cell_cost`.
template <class Operation>
concept BoxLoop = requires(const Operation& operation, int i) {
  { operation.box } -> std::convertible_to<Box>;
  operation.template strip<Operation::widest_strip>(i, i, i)(i);
};

/// Such an operation is several in turn, which one back end may have a kernel for.
template <class Operation>
concept HasParts = requires(const Operation& operation) {
  operation.for_each_part(IgnorePart{});
};

/// The host can do such an operation a few rows at a time.
template <class Operation>
concept DivisibleByRows = BoxLoop<Operation> || Operation::divisible_by_rows;

}  // namespace spillway
