#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "core/index.hpp"

namespace spillway {

/// One value for each of x, y and z, in that order.
template <class T>
using Triple = std::array<T, 3>;

inline constexpr Triple<char> axis_names{'x', 'y', 'z'};

/// The half-open interval [begin, end).
struct Range {
  Index begin = 0;
  Index end = 0;

  constexpr Index size() const { return end > begin ? end - begin : 0; }
  constexpr bool empty() const { return end <= begin; }
  constexpr bool contains(Index i) const { return begin <= i && i < end; }
  constexpr Range widened(Index margin) const { return {begin - margin, end + margin}; }
  constexpr Range clipped(Range to) const {
    return {std::max(begin, to.begin), std::min(end, to.end)};
  }
  /// Its place among the items of `outer`, where each position has `items`.
  constexpr Range within(Range outer, Index items = 1) const {
    return {(begin - outer.begin) * items, (end - outer.begin) * items};
  }
  friend constexpr bool operator==(Range, Range) = default;
};

/// Wider than any grid with its ghosts.
inline constexpr Range all_planes{-(Index{1} << 40), Index{1} << 40};
inline constexpr Range all_rows = all_planes;

/// One of `count` nearly equal parts, in order.
struct Portion {
  int index = 0;
  int count = 1;

  constexpr Range of(Index items) const {
    const auto boundary = [&](Index part) {
      return items / count * part + items % count * part / count;
    };
    return {boundary(index), boundary(index + 1)};
  }
};

/// An interval that doubles with the `count`, so that it stays between 1 / (2 `rounds`) and
/// 1 / `rounds` of it.
constexpr Index thinned(Index interval, Index count, Index rounds) {
  const auto times = static_cast<std::uint64_t>(count / interval / rounds);
  return interval * static_cast<Index>(std::bit_floor(times | 1U));
}

/// Maps `i` into [0, n) as if the cells were mirrored about their outer faces, over and over.
constexpr Index mirror(Index i, Index n) {
  const Index phase = wrap(i, 2 * n);
  return phase < n ? phase : 2 * n - 1 - phase;
}

constexpr Index cell_count(const Triple<Index>& shape) {
  return shape[0] * shape[1] * shape[2];
}

}  // namespace spillway
