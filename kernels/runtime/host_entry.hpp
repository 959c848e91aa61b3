#pragma once

#include "kernels/face_cells.hpp"
#include "kernels/openmp/fused_marcher.hpp"
#include "kernels/openmp/general_marcher.hpp"

namespace spillway {

/// What a library that is compiled at run time offers. Threads are the program's affair, so the
/// library needs no OpenMP of its own.
struct HostEntry {
  Index (*row_bytes)(Index columns);  ///< Null for a FusedSweep.
  void (*march)(const void* sweep, const Triple<Range>& tile);
};

template <class Update>
[[gnu::noinline]] void update_face_cells(const GeneralSweep<Update>& sweep,
                                         const CellBlock& cells) {
  for (const CellBlock& block :
       face_blocks(Update::face_depths(), sweep.grid.extent, cells).items) {
    for (int y = block.begin[1]; y < block.end[1] && block.cells() > 0; ++y) {
      for (int x = block.begin[0]; x < block.end[0]; ++x) {
        update_near_face(sweep, x, y, block.begin[2]);
      }
    }
  }
}

template <class Update>
[[gnu::flatten]] void march_tile(const void* bytes, const Triple<Range>& tile) {
  const auto& sweep = *static_cast<const GeneralSweep<Update>*>(bytes);
  openmp::GeneralMarcher<Update>(sweep, tile[0], tile[1]).march(tile[2], [&](int z) {
    if constexpr (requires { Update::face_depths(); }) {
      update_face_cells(sweep,
                        {{static_cast<int>(tile[0].begin), static_cast<int>(tile[1].begin), z},
                         {static_cast<int>(tile[0].end), static_cast<int>(tile[1].end), z + 1}});
    }
  });
}

template <class Updates>
[[gnu::flatten]] void march_fused_tile(const void* bytes, const Triple<Range>& tile) {
  openmp::FusedMarcher<Updates>(*static_cast<const FusedSweep<Updates>*>(bytes), tile[0], tile[1])
      .march(tile[2]);
}

template <class Updates>
inline constexpr HostEntry fused_host_entry{nullptr, march_fused_tile<Updates>};

template <class Update>
inline constexpr HostEntry host_entry{openmp::GeneralMarcher<Update>::row_bytes,
                                      march_tile<Update>};

}  // namespace spillway
