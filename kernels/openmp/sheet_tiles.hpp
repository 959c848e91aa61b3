#pragma once

#include "core/parallel.hpp"
#include "core/range.hpp"

namespace spillway::openmp {

/// The copies of its Tile that a marcher keeps.
struct Sheets {
  Index count = 0;
  Index halo;
  Index real_bytes;
};

/// Divides a sweep among the threads, in tiles whose sheets stay in half a core's L2 cache. It
/// calls `march` with the columns, rows and planes of each.
template <class March>
void for_each_sheet_tile(const Sheets& sheets, Index nx, Range rows, Range planes,
                         const March& march) {
  constexpr Index sheets_bytes = Index{900} << 10;
  constexpr Index widest_lines = 64;  // Memory is much faster in whole pages than in parts of them.
  const Index lanes = 64 / sheets.real_bytes;
  const Index halo = sheets.halo;
  // Narrower tiles leave room for more rows than their halos have.
  const Index most_lines = std::min(widest_lines, sheets_bytes / sheets.count / (6 * halo) / 64);
  const Index lines = ceil_div(nx, lanes);
  const Index across = ceil_div(lines, most_lines);
  const Index row_bytes = (ceil_div(lines, across) + 1) * 64;
  const Index wanted = 4 * threads_at_hand();
  const Index marches = std::clamp<Index>(wanted / across / ceil_div(rows.size(), 16 * halo), 1,
                                          std::max<Index>(planes.size() / (16 * halo), 1));
  const Index down =
      std::max(ceil_div(rows.size(), sheets_bytes / sheets.count / row_bytes - 2 * halo),
               std::min(rows.size() / (4 * halo), wanted / 4 / across / marches));
  const auto part = [](Index index, Index count, Range items) {
    const Range own = Portion{static_cast<int>(index), static_cast<int>(count)}.of(items.size());
    return Range{items.begin + own.begin, items.begin + own.end};
  };
  parallel_for(across * down * marches, planes.size() * rows.size() * nx, [&](Index item) {
    const Range own_lines = part(item % across, across, {0, lines});
    march(Triple<Range>{Range{own_lines.begin * lanes, own_lines.end * lanes}.clipped({0, nx}),
                        part(item / across % down, down, rows),
                        part(item / (across * down), marches, planes)});
  });
}

}  // namespace spillway::openmp
