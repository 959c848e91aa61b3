#pragma once

#include <cstring>
#include <vector>

#include "core/plane_ring.hpp"
#include "core/range.hpp"
#include "kernels/values.hpp"

namespace spillway::openmp {

/// Part of a plane, which one thread copies into sheets of its own as it marches along z. Copies
/// have a halo and no edges, and do not crowd into a few cache sets as the grid's planes may.
/// `Bounds` are Edges, or the like.
template <class Real, class Bounds>
class Tile {
 public:
  static constexpr int lanes = 64 / sizeof(Real);  ///< A cache line, and the widest vector.

  /// A halo of `halo` cells is added, but no rows to a plane that has only one.
  Tile(const Bounds& edges, Range columns, Range rows, int halo)
      : edges_(edges),
        own_(columns),
        columns_(columns.widened(halo)),
        halo_rows_(edges.extent(1) > 1 ? halo : 0),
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
  int unfolded_y(int row) const { return static_cast<int>(rows_.begin) + row; }
  int y_of(int row) const { return edges_.fold(1, unfolded_y(row)); }

  /// The first of the tile's own cells in a row of the grid.
  template <class T>
  const T* source(const PlaneRing<const T>& array, int row, int z) const {
    return array.plane(edges_.fold(2, z)) + y_of(row) * edges_.pitch() + own_.begin;
  }

  template <class T>
  void load(const T* source, Real* row) const {
    copy(source, own_.size(), row + (own_.begin - columns_.begin));
    load_halo(source, row);
  }

  /// The same, for the columns of the halo alone.
  template <class T>
  void load_halo(const T* source, Real* row) const {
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

  static void copy(const Label* from, Index count, Real* to) {
#pragma omp simd
    for (Index i = 0; i < count; ++i) {
      to[i] = from[i];
    }
  }

  /// Starts a line on its way to the L2 cache, so that memory is busy while rows are updated.
  static void prefetch(const Real* cell) {
    __builtin_prefetch(cell, 0, 2);
  }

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

  const Bounds& edges_;
  Range own_;
  Range columns_;  ///< With the halo.
  int halo_rows_;
  Range rows_;
  Index pitch_;
  std::vector<Column> halo_;
  std::vector<unsigned> column_faces_;
};

}  // namespace spillway::openmp
