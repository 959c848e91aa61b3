#pragma once

#include <cstring>
#include <vector>

#include "core/parallel.hpp"
#include "kernels/openmp/instruction_set.hpp"
#include "kernels/stencil.hpp"

namespace spillway::openmp {

/// Part of a plane, which one thread copies into sheets of its own as it marches along z. Copies
/// have a halo and no edges, and do not crowd into a few cache sets as the grid's planes may.
template <class Real>
class Tile {
 public:
  static constexpr int lanes = 64 / sizeof(Real);  ///< A cache line, and the widest vector.

  /// A halo of `halo` cells is added, but no rows to a plane that has only one.
  Tile(const Edges& edges, Range columns, Range rows, int halo)
      : edges_(edges),
        own_(columns),
        columns_(columns.widened(halo)),
        halo_rows_(edges.layout.ny > 1 ? halo : 0),
        rows_(rows.widened(halo_rows_)),
        // An odd number of lines spreads rows over the cache's sets.
        pitch_((ceil_div(columns_.size(), lanes) | 1) * lanes),
        column_faces_(pitch_) {
    for (int column = 0; column < columns_.size(); ++column) {
      const int x = static_cast<int>(columns_.begin) + column;
      const int folded = edges.fold(0, x);
      if (!columns.contains(x)) {
        halo_.push_back({column, folded - own_.begin});
      }
      column_faces_[column] = edges.faces_at(0, folded);
    }
  }

  // These count the halo.
  Index columns() const { return columns_.size(); }
  int rows() const { return static_cast<int>(rows_.size()); }
  const unsigned* column_faces() const { return column_faces_.data(); }

  Index pitch() const { return pitch_; }
  int halo_rows() const { return halo_rows_; }
  int y_of(int row) const { return edges_.fold(1, static_cast<int>(rows_.begin) + row); }

  /// The first of the tile's own cells in a row of the grid.
  const Real* source(const PlaneRing<const Real>& array, int row, int z) const {
    return array.plane(edges_.fold(2, z)) + y_of(row) * edges_.layout.pitch + own_.begin;
  }

  void load(const Real* source, Real* row) const {
    copy(source, own_.size(), row + (own_.begin - columns_.begin));
    load_halo(source, row);
  }

  /// The same, for the columns of the halo alone.
  void load_halo(const Real* source, Real* row) const {
    for (const Column& column : halo_) {
      row[column.target] = source[column.source];
    }
  }

  /// For short rows that are in the cache, this beats the library's.
  static void copy(const Real* from, Index count, Real* to) {
    if (count < lanes) {
      std::copy_n(from, count, to);
      return;
    }
    for (Index done = 0; done < count; done += lanes) {
      const Index first = std::min(done, count - lanes);
      std::memcpy(to + first, from + first, sizeof(Line));
    }
  }

  /// Starts a line on its way to the L2 cache, so that memory is busy while rows are updated.
  static void prefetch(const Real* cell) { __builtin_prefetch(cell, 0, 2); }

  /// The thread's room for so many rows, with a line to spare at either end.
  Real* room_for(Index rows) const {
    thread_local std::vector<Line> lines;
    lines.resize(std::max<Index>(rows * pitch_ / lanes + 2, std::ssize(lines)));
    return reinterpret_cast<Real*>(lines.data()) + lanes;
  }

 private:
  struct alignas(64) Line {
    std::array<Real, lanes> cells;
  };

  /// A column of the halo, and the place in a `source` of the one that it stands for.
  struct Column {
    Index target;
    Index source;
  };

  const Edges& edges_;
  Range own_;
  Range columns_;  ///< With the halo.
  int halo_rows_;
  Range rows_;
  Index pitch_;
  std::vector<Column> halo_;
  std::vector<unsigned> column_faces_;
};

/// Divides a sweep among the threads, in tiles whose sheets stay in half a core's L2 cache.
template <class Marcher, class Work>
void march_tiles(const Work& sweep, Range rows) {
  constexpr Index sheets_bytes = Index{900} << 10;
  constexpr Index widest_lines = 64;  // Memory is much faster in whole pages than in parts of them.
  constexpr Index lanes = Tile<typename Work::Real>::lanes;
  constexpr Index halo = Marcher::halo;
  const Layout& layout = sweep.edges.layout;
  const Index planes = sweep.planes.size();
  const Index lines = ceil_div(layout.nx, lanes);
  const Index across = ceil_div(lines, widest_lines);
  const Index row_bytes = (ceil_div(lines, across) + 1) * 64;
  const Index wanted = 4 * threads_at_hand();
  const Index marches = std::clamp<Index>(wanted / across / ceil_div(rows.size(), 16 * halo), 1,
                                          std::max<Index>(planes / (16 * halo), 1));
  const Index down =
      std::max(ceil_div(rows.size(), sheets_bytes / Marcher::sheets / row_bytes - 2 * halo),
               std::min(rows.size() / (4 * halo), wanted / 4 / across / marches));
  const auto part = [](Index index, Index count, Index items) {
    return Portion{static_cast<int>(index), static_cast<int>(count)}.of(items);
  };
  parallel_for(across * down * marches, planes * layout.plane_cells(), [&](Index item) {
    const Range own_lines = part(item % across, across, lines);
    const Range own_planes = part(item / (across * down), marches, planes);
    const Range own_rows = part(item / across % down, down, rows.size());
    call_vectorised([&] {
      Marcher(sweep, Range{own_lines.begin * lanes, own_lines.end * lanes}.clipped({0, layout.nx}),
              {rows.begin + own_rows.begin, rows.begin + own_rows.end})
          .march(static_cast<int>(sweep.planes.begin + own_planes.begin),
                 static_cast<int>(sweep.planes.begin + own_planes.end));
    });
  });
}

}  // namespace spillway::openmp
