#pragma once

#include "kernels/fused_sweep.hpp"
#include "kernels/openmp/tile.hpp"

namespace spillway::openmp {

/// A tile of a FusedSweep, whose halo each step wears away. Each step has two sheets: the plane to
/// update, and the one below it, whose place the one above then takes.
template <class Update>
class FusedMarcher {
 public:
  using Real = typename Update::Real;
  static constexpr int halo = most_fused_steps;
  static constexpr int sheets = 2 * most_fused_steps;

  FusedMarcher(const FusedSweep<Update>& sweep, Range columns, Range rows)
      : sweep_(sweep),
        columns_(columns),
        tile_(sweep.edges, columns, rows, sweep.steps),
        sheet_cells_((tile_.rows() | 1) * tile_.pitch()),
        passing_(tile_.room_for(sheets * (tile_.rows() | 1) + 1)),
        line_faces_(tile_.pitch() / lanes) {
    for (Index column = 0; column < tile_.columns(); ++column) {
      line_faces_[column / lanes] |= tile_.column_faces()[column];
    }
  }

  void march(int first, int end) {
    const int steps = sweep_.steps;
    const int start = first - steps;
    const int last = end + steps - 1;
    for (int z = start; z <= last; ++z) {
      for (int row = 0; row < tile_.rows(); ++row) {
        const Real* next = row + 1 < tile_.rows()
                               ? tile_.source(sweep_.values, row + 1, z)
                               : tile_.source(sweep_.values, 0, std::min(z + 1, last));
        take_in(row, z, std::min((z - start) / 2, steps), next);
      }
    }
  }

 private:
  static constexpr int lanes = Tile<Real>::lanes;

  Real* sheet_row(int level, int row, int z) const {
    return passing_ + (2 * level + (z & 1)) * sheet_cells_ + (row + 1) * tile_.pitch();
  }

  /// Takes a row through the levels that are `ready`, while it is in the nearest cache.
  void take_in(int row, int z, int ready, const Real* next_source) {
    // Rows near the edge of the halo are worn away by the earlier steps.
    const int levels =
        tile_.halo_rows() > 0 ? std::min({row, tile_.rows() - 1 - row, ready}) : ready;
    const bool finishes = levels == sweep_.steps;
    Real* result = finishes ? sweep_.result.plane(z - levels) +
                                  tile_.y_of(row) * sweep_.edges.layout.pitch + columns_.begin
                            : passing_;
    tile_.load(tile_.source(sweep_.values, row, z), passing_);
    for (int level = 0; level < levels; ++level) {
      step(level, row, z,
           (level % 2 == 0 ? next_source : result) + level / 2 * columns_.size() / 2);
    }
    if (finishes) {
      Tile<Real>::copy(passing_ + sweep_.steps, columns_.size(), result);
    } else {
      Tile<Real>::copy(passing_, tile_.pitch(), sheet_row(levels, row, z));
    }
  }

  /// It also prefetches half a row from `coming`.
  void step(int level, int row, int z, const Real* coming) const {
    const Edges& edges = sweep_.edges;
    const Update update = sweep_.updates[level];  // Stores cannot alias a local.
    const unsigned row_faces =
        edges.faces_at(1, tile_.y_of(row)) | edges.faces_at(2, edges.fold(2, z - 1 - level));
    const unsigned* column_faces = tile_.column_faces();
    const unsigned* line_faces = line_faces_.data();
    const Index north = tile_.halo_rows() > 0 ? tile_.pitch() : 0;
    const Real* centre = sheet_row(level, row, z + 1);
    Real* below = sheet_row(level, row, z);
    Real* passing = passing_;
    const auto update_cell = [&](Index x, unsigned faces) {
      PointOf<Update> point{};
      point.value = {centre[x],
                     {{{centre[x - 1]}, {centre[x - north]}, {below[x]}}},
                     {{{centre[x + 1]}, {centre[x + north]}, {passing[x]}}}};
      point.faces = faces;
      below[x] = passing[x];
      passing[x] = update(point);
    };
    for (Index line = 0, lines = ceil_div(tile_.columns(), lanes); line < lines; ++line) {
      Tile<Real>::prefetch(coming + line * (lanes / 2));
      // NOLINTNEXTLINE(bugprone-branch-clone): it does not look inside OpenMP loops.
      if ((row_faces | line_faces[line]) == 0) {
#pragma omp simd
        for (Index lane = 0; lane < lanes; ++lane) {
          update_cell(line * lanes + lane, 0);
        }
      } else {
#pragma omp simd
        for (Index lane = 0; lane < lanes; ++lane) {
          update_cell(line * lanes + lane, row_faces | column_faces[line * lanes + lane]);
        }
      }
    }
  }

  const FusedSweep<Update>& sweep_;
  Range columns_;
  Tile<Real> tile_;
  Index sheet_cells_;
  Real* passing_;  ///< The row on its way through the levels. The sheets follow it.
  std::vector<unsigned> line_faces_;
};

template <class Update>
void run(const FusedSweep<Update>& sweep) {
  march_tiles<FusedMarcher<Update>>(sweep, {0, sweep.edges.layout.ny});
}

}  // namespace spillway::openmp
