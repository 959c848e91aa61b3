#pragma once

#include <cstring>
#include <vector>

#include <omp.h>
#include <unistd.h>

#include "core/parallel.hpp"
#include "kernels/fused_sweep.hpp"
#include "kernels/openmp/instruction_set.hpp"
#include "kernels/openmp/strip.hpp"

namespace spillway::openmp {

/// One thread's tile of a FusedSweep as it marches along z, with a halo that each step wears away.
/// A step's result replaces the plane below the one that it updates, so few planes need the cache.
template <class Update>
class FusedTile {
 public:
  using Real = typename Update::Real;
  static constexpr int halo = most_fused_steps;
  static constexpr int sheets = 2 * most_fused_steps + 1;

  FusedTile(const FusedSweep<Update>& sweep, Range columns, Range rows)
      : sweep_(sweep),
        edges_(sweep.edges),
        columns_(columns),
        rows_(rows),
        halo_rows_(edges_.layout.ny > 1 ? sweep.steps : 0),
        // An odd number of vectors keeps rows out of each other's cache sets.
        pitch_((ceil_div(columns.size() + 2 * halo, vector_cells) | 1) * vector_cells) {
    const Index sheet_cells = (rows.size() + 2 * halo_rows_) * pitch_ + 2 * vector_cells;
    thread_local std::vector<Vector> storage;
    storage.resize(std::max<Index>(sheets * sheet_cells / vector_cells + 1, std::ssize(storage)));
    for (int i = 0; i < sheets; ++i) {
      sheets_[i] = reinterpret_cast<Real*>(storage.data()) + vector_cells + i * sheet_cells;
    }
    for (Index x = columns.begin - halo; x < columns.end + halo; ++x) {
      const int folded = edges_.fold(0, static_cast<int>(x));
      if (folded != x) {
        beyond_.push_back({x - columns.begin + halo, folded});
      }
      if (edges_.faces_at(0, folded) != 0) {
        on_faces_.push_back({x - columns.begin + halo, folded});
      }
    }
  }

  void march(Range planes) {
    const int steps = sweep_.steps;
    const auto start = static_cast<int>(planes.begin) - steps;
    for (int z = start; z < planes.end + steps; ++z) {
      take_in(z, std::min((z - start) / 2, steps));
      for (int level = 0; level < steps; ++level) {
        std::swap(sheets_[2 * level], sheets_[2 * level + 1]);
        std::swap(sheets_[2 * level + 1], sheets_.back());
      }
    }
  }

 private:
  struct alignas(64) Vector {
    std::array<Real, vector_cells> cells;
  };

  /// A column of the tile, and the grid's column that it stands for.
  struct Column {
    Index own;
    int source;
  };

  int source_row(Index row) const {
    return edges_.fold(1, static_cast<int>(rows_.begin - halo_rows_ + row));
  }

  Range inside() const { return columns_.widened(halo).clipped({0, edges_.layout.nx}); }

  /// Takes each row through all `levels` that are ready, while it is in the nearest cache.
  void take_in(int z, int levels) {
    const Index pitch = edges_.layout.pitch;
    const Index rows = rows_.size() + 2 * halo_rows_;
    const Real* plane = sweep_.values.plane(edges_.fold(2, z));
    const bool finishes = levels == sweep_.steps;
    Real* result = finishes ? sweep_.result.plane(z - levels) + columns_.begin : nullptr;
    std::array<unsigned, most_fused_steps> plane_faces{};
    for (int level = 0; level < levels; ++level) {
      plane_faces[level] = edges_.faces_at(2, edges_.fold(2, z - 1 - level));
    }
    for (Index row = 0; row < rows; ++row) {
      const int y = source_row(row);
      const Real* coming = plane + source_row(std::min(row + 2, rows - 1)) * pitch + inside().begin;
      Real* above = sheets_.back() + row * pitch_;
      load(plane + y * pitch, above);
      // Rows near the edge of the halo are worn away by the earlier steps.
      const Index sound = halo_rows_ > 0 ? std::min({row, rows - 1 - row, Index{levels}}) : levels;
      for (int level = 0; level < sound; ++level) {
        prefetch(coming, level);
        Real* below = sheets_[2 * level] + row * pitch_;
        step(level, plane_faces[level] | edges_.faces_at(1, y), below,
             sheets_[2 * level + 1] + row * pitch_, above);
        above = below;
      }
      if (sound == sweep_.steps) {
        copy(above + halo, columns_.size(), result + y * pitch);
      }
    }
  }

  /// A part for each level, so that memory is busy all through the rows before.
  void prefetch(const Real* row, int level) const {
    constexpr Index line_cells = 64 / sizeof(Real);
    const Range part = Share{level, most_fused_steps}.of(pitch_ / line_cells);
    for (Index line = part.begin; line < part.end; ++line) {
      __builtin_prefetch(row + line * line_cells, 0, 2);
    }
  }

  void load(const Real* source, Real* row) const {
    copy(source + inside().begin, inside().size(), row + (inside().begin - columns_.begin + halo));
    for (const Column& column : beyond_) {
      row[column.own] = source[column.source];
    }
  }

  /// For short rows that are in the cache, this beats the library's.
  static void copy(const Real* from, Index count, Real* to) {
    Index done = 0;
    for (; done + vector_cells <= count; done += vector_cells) {
      std::memcpy(to + done, from + done, sizeof(Vector));
    }
    std::copy(from + done, from + count, to + done);
  }

  void step(int level, unsigned row_faces, Real* below, const Real* centre,
            const Real* above) const {
    const Update& update = sweep_.updates[level];
    const Index north = halo_rows_ > 0 ? pitch_ : 0;
    const auto updated = [&](const Update& by, Index x, unsigned faces) {
      PointOf<Update> point{};
      point.value = {centre[x],
                     {{{centre[x - 1]}, {centre[x - north]}, {below[x]}}},
                     {{{centre[x + 1]}, {centre[x + north]}, {above[x]}}}};
      point.faces = faces;
      return by(point);
    };
    std::array<Real, 4 * halo> on_faces;  // They go first, since the result replaces `below`.
    for (std::size_t i = 0; i < on_faces_.size(); ++i) {
      const unsigned faces = row_faces | edges_.faces_at(0, on_faces_[i].source);
      on_faces[i] = updated(update, on_faces_[i].own, faces);
    }
    if (row_faces != 0) {
      for (Index x = 0; x < pitch_; ++x) {
        below[x] = updated(update, x, row_faces);
      }
    } else {
      const Update own = update;  // Stores cannot alias a local.
#pragma omp simd
      for (Index x = 0; x < pitch_; ++x) {
        below[x] = updated(own, x, 0);
      }
    }
    for (std::size_t i = 0; i < on_faces_.size(); ++i) {
      below[on_faces_[i].own] = on_faces[i];
    }
  }

  const FusedSweep<Update>& sweep_;
  const Edges& edges_;
  Range columns_;
  Range rows_;
  Index halo_rows_;
  Index pitch_;
  std::array<Real*, sheets> sheets_{};  ///< Below and centre for each level, and a spare.
  std::vector<Column> beyond_;
  std::vector<Column> on_faces_;
};

template <class Update>
void run(const FusedSweep<Update>& sweep) {
  using Tile = FusedTile<Update>;
  constexpr Index row_bytes = 1600;
  constexpr Index least_march = 8 * most_fused_steps;
  static const Index cache_bytes = std::max<Index>(sysconf(_SC_LEVEL2_CACHE_SIZE), 1 << 20);
  const Layout& layout = sweep.edges.layout;
  const Index value_bytes = sizeof(typename Update::Real);
  const Index threads = omp_get_max_threads();

  const Index across = ceil_div(layout.nx * value_bytes, (layout.ny > 1 ? 1 : 16) * row_bytes);
  const Index tile_row_bytes = (ceil_div(layout.nx, across) + 2 * vector_cells) * value_bytes;
  const Index height = cache_bytes * 2 / 3 / Tile::sheets / tile_row_bytes - 2 * Tile::halo;
  const Index down = ceil_div(layout.ny, std::max<Index>(height, 1));
  const Index marches = std::clamp<Index>(ceil_div(4 * threads, across * down), 1,
                                          std::max<Index>(sweep.planes.size() / least_march, 1));
  const auto part = [](Index index, Index count, Index items) {
    return Share{static_cast<int>(index), static_cast<int>(count)}.of(items);
  };
  parallel_for(across * down * marches, sweep.planes.size() * layout.plane_cells(),
               [&](Index item) {
                 const Range planes = part(item / (across * down), marches, sweep.planes.size());
                 call_vectorised([&] {
                   Tile(sweep, part(item % across, across, layout.nx),
                        part(item / across % down, down, layout.ny))
                       .march({sweep.planes.begin + planes.begin, sweep.planes.begin + planes.end});
                 });
               });
}

}  // namespace spillway::openmp
