#pragma once

#include "kernels/openmp/fused_marcher.hpp"
#include "kernels/openmp/instruction_set.hpp"
#include "kernels/openmp/sheet_tiles.hpp"

namespace spillway::openmp {

/// Shares a FusedSweep among the threads, and calls `march` with the columns, rows and planes of
/// each tile.
template <class March>
void for_each_fused_tile(const FusedFrame& sweep, const Wiring& wiring, Index real_bytes,
                         const March& march) {
  Sheets sheets{.halo = wiring.levels(), .real_bytes = real_bytes};
  for (int level = 0; level < wiring.levels(); ++level) {
    sheets.count += Index{2} * slot_count(wiring.live(level));
  }
  for_each_sheet_tile(sheets, sweep.extent(0), {0, sweep.extent(1)},
                      {sweep.first_plane, sweep.end_plane}, march);
}

template <class Updates>
void run(const FusedSweep<Updates>& sweep) {
  constexpr Wiring wiring = FusedSweep<Updates>::wiring();
  for_each_fused_tile(
      sweep, wiring, sizeof(typename Updates::Real), [&](const Triple<Range>& tile) {
        call_vectorised([&] { FusedMarcher<Updates>(sweep, tile[0], tile[1]).march(tile[2]); });
      });
}

}  // namespace spillway::openmp
