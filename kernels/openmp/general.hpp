#pragma once

#include "core/parallel.hpp"
#include "kernels/openmp/general_marcher.hpp"
#include "kernels/openmp/instruction_set.hpp"

namespace spillway::openmp {

/// Shares some cells of a GeneralSweep among the threads, and calls `march` with the columns, rows
/// and planes of each tile. `row_bytes` is that of its GeneralMarcher.
template <class March>
void for_each_tile(const SweepGrid& grid, Range wanted_rows, Range planes, Index real_bytes,
                   Index (*row_bytes)(Index columns), const March& march) {
  constexpr Index cache_bytes = Index{512} << 10;
  const Index most_columns = 4096 / real_bytes;
  const Index nx = grid.extent[0];
  const Range own = wanted_rows.clipped({0, grid.extent[1]});
  const Index nz = planes.size();
  const Index columns = round_up(ceil_div(nx, ceil_div(nx, most_columns)), 16);
  const Index rows = std::clamp<Index>(cache_bytes / (row_bytes(columns) + 1), 4, 64);
  const Index across = ceil_div(nx, columns);
  const Index tiles = across * ceil_div(own.size(), rows);
  const Index marches = std::clamp<Index>(ceil_div(2 * threads_at_hand() - 1, tiles), 1, nz);
  parallel_for(tiles * marches, nx * own.size() * nz, [&](Index item) {
    const Index x = item % across * columns;
    const Index y = own.begin + item % tiles / across * rows;
    const Range part = Portion{static_cast<int>(item / tiles), static_cast<int>(marches)}.of(nz);
    march(Triple<Range>{Range{x, std::min(x + columns, nx)},
                        {y, std::min(y + rows, own.end)},
                        {planes.begin + part.begin, planes.begin + part.end}});
  });
}

template <class Update>
void run(const GeneralSweep<Update>& sweep, Range rows) {
  using Marcher = GeneralMarcher<Update>;
  for_each_tile(
      sweep.grid, rows, {sweep.first_plane, sweep.end_plane}, sizeof(typename Update::Real),
      Marcher::row_bytes, [&](const Triple<Range>& tile) {
        call_vectorised([&] { Marcher(sweep, tile[0], tile[1]).march(tile[2], [](int) {}); });
      });
}

}  // namespace spillway::openmp
