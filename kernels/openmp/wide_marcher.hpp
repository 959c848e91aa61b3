#pragma once

#include "kernels/openmp/tile.hpp"
#include "kernels/stencil.hpp"

namespace spillway::openmp {

/// A tile of a Sweep whose stencil is wide, with a sheet for each plane that the stencil spans.
template <class Update>
class WideMarcher {
 public:
  using Real = typename Update::Real;
  static constexpr int halo = Update::radius;
  static constexpr int sheets = 2 * halo + 1;

  WideMarcher(const Sweep<Update>& sweep, Range columns, Range rows)
      : sweep_(sweep), columns_(columns), tile_(sweep.edges, columns, rows, halo) {
    const Index sheet_rows = tile_.rows() | 1;
    Real* room = tile_.room_for(sheets * sheet_rows);
    for (int i = 0; i < sheets; ++i) {
      sheets_[i] = room + i * sheet_rows * tile_.pitch();
    }
  }

  void march(Range planes) {
    const auto first = static_cast<int>(planes.begin);
    const auto end = static_cast<int>(planes.end);
    const int margin = tile_.halo_rows();
    const int own_rows = tile_.rows() - 2 * margin;
    for (int z = first - 2 * halo; z < end; ++z) {
      std::rotate(sheets_.begin(), sheets_.begin() + 1, sheets_.end());
      const auto source = [&](int row) { return tile_.source(sweep_.values, row, z + halo); };
      const auto target = [&](int row) { return sheets_.back() + row * tile_.pitch() - halo; };
      // Halo rows are loaded in between the tile's own, whose updates hide the wait for them.
      for (int i = 0; i < std::max(own_rows, 2 * margin); ++i) {
        const int row = margin + i;
        const int halo_row = i < margin ? i : own_rows + i;
        const bool has_halo_row = i < 2 * margin;
        if (i < own_rows && z < first) {
          tile_.load(source(row), target(row));
        } else if (i < own_rows) {
          tile_.load_halo(source(row), target(row));
          update_row(row, z,
                     i + 1 < own_rows ? streams_at(row + 1, z)
                                      : streams_at(margin, std::min(z + 1, end - 1)),
                     source(has_halo_row ? halo_row : row));
        }
        if (has_halo_row) {
          tile_.load(source(halo_row), target(halo_row));
        }
      }
    }
  }

 private:
  static constexpr int lanes = Tile<Real, Edges>::lanes;
  /// What a row's update takes from memory: its inputs, and last the highest plane's row.
  using Streams = std::array<const Real*, Update::inputs + 1>;

  Index offset_of(int row) const {
    return tile_.y_of(row) * sweep_.edges.layout.pitch + columns_.begin;
  }

  Streams streams_at(int row, int z) const {
    Streams streams;
    for (int i = 0; i < Update::inputs; ++i) {
      streams[i] = sweep_.inputs[i].plane(z) + offset_of(row);
    }
    streams.back() = tile_.source(sweep_.values, row, z + halo);
    return streams;
  }

  /// It also copies the highest plane's row to its sheet, and prefetches what comes next.
  void update_row(int row, int z, const Streams& next_streams, const Real* next_halo_row) const {
    const Edges& edges = sweep_.edges;
    const Update update = sweep_.update;  // Stores cannot alias a local.
    const Streams streams = streams_at(row, z);
    const unsigned row_faces = edges.faces_at(1, tile_.y_of(row)) | edges.faces_at(2, z);
    const unsigned* column_faces = tile_.column_faces() + halo;
    const Index north = tile_.halo_rows() > 0 ? tile_.pitch() : 0;
    Real* result = sweep_.result.plane(z) + offset_of(row);
    std::array<Real*, sheets> column;
    SPILLWAY_UNROLL
    for (int i = 0; i < sheets; ++i) {
      column[i] = sheets_[i] + row * tile_.pitch();
    }
    const auto updated = [&](Index x) {
      column.back()[x] = streams.back()[x];
      const Real* centre = column[halo] + x;
      PointOf<Update> point{};
      point.value.centre = *centre;
      SPILLWAY_UNROLL
      for (int i = 0; i < halo; ++i) {
        point.value.below[0][i] = centre[-1 - i];
        point.value.above[0][i] = centre[1 + i];
        point.value.below[1][i] = centre[(-1 - i) * north];
        point.value.above[1][i] = centre[(1 + i) * north];
        point.value.below[2][i] = column[halo - 1 - i][x];
        point.value.above[2][i] = column[halo + 1 + i][x];
      }
      SPILLWAY_UNROLL
      for (int i = 0; i < Update::inputs; ++i) {
        point.input[i] = streams[i][x];
      }
      point.faces = row_faces | column_faces[x];
      return update(point);
    };
    const Index width = columns_.size();
    Index x = 0;
    for (; x + lanes <= width; x += lanes) {
      Tile<Real, Edges>::prefetch(next_halo_row + x);
      SPILLWAY_UNROLL
      for (const Real* next : next_streams) {
        Tile<Real, Edges>::prefetch(next + x);
      }
#pragma omp simd
      for (Index lane = 0; lane < lanes; ++lane) {
        result[x + lane] = updated(x + lane);
      }
    }
#pragma omp simd
    for (Index rest = x; rest < width; ++rest) {
      result[rest] = updated(rest);
    }
  }

  const Sweep<Update>& sweep_;
  Range columns_;
  Tile<Real, Edges> tile_;
  std::array<Real*, sheets> sheets_{};  ///< From the lowest plane up, at their first own column.
};

}  // namespace spillway::openmp
