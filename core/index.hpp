#pragma once

// Device code that is compiled at run time includes this, so it uses no standard header.
namespace spillway {

using Index = long;
static_assert(sizeof(Index) == 8);

/// Rounds up; `count` must not be negative.
constexpr Index ceil_div(Index count, Index unit) {
  return (count + unit - 1) / unit;
}

constexpr Index round_up(Index count, Index unit) {
  return ceil_div(count, unit) * unit;
}

/// The remainder in [0, period), for negative `i` too.
constexpr Index wrap(Index i, Index period) {
  const Index remainder = i % period;
  return remainder < 0 ? remainder + period : remainder;
}

}  // namespace spillway
