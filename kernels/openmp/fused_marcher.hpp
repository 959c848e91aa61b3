#pragma once

#include "kernels/fused_sweep.hpp"
#include "kernels/openmp/tile.hpp"

namespace spillway::openmp {

/// A tile of a FusedSweep, whose halo each level wears away. Each level has two sheets of each
/// field: the plane to update, and the one below it, whose place the one above then takes. Labels
/// lie in them as numbers.
template <class Updates>
class FusedMarcher {
 public:
  using Sweep = FusedSweep<Updates>;
  using Real = typename Updates::Real;

  FusedMarcher(const Sweep& sweep, Range columns, Range rows)
      : sweep_(sweep),
        levels_(sweep.steps * Sweep::updates),
        columns_(columns),
        tile_(sweep, columns, rows, levels_),
        sheet_cells_((tile_.rows() | 1) * tile_.pitch() + 2 * lanes),
        room_(tile_.room_for(room_rows())),
        line_faces_(tile_.pitch() / lanes) {
    for (Index column = 0; column < tile_.columns(); ++column) {
      line_faces_[column / lanes] |= tile_.column_faces()[column];
    }
    if constexpr (Sweep::labels != 0) {  // Cells beyond a row's end index tables too.
      std::fill_n(room_ - lanes, room_rows() * tile_.pitch() + 2 * lanes, Real{0});
    }
  }

  void march(Range planes) {
    const int start = static_cast<int>(planes.begin) - levels_;
    const int last = static_cast<int>(planes.end) + levels_ - 1;
    for (int z = start; z <= last; ++z) {
      for (int row = 0; row < tile_.rows(); ++row) {
        const bool is_last_row = row + 1 == tile_.rows();
        take_in(row, z, std::min((z - start) / 2, levels_), is_last_row ? 0 : row + 1,
                is_last_row ? std::min(z + 1, last) : z);
      }
    }
  }

 private:
  static constexpr int slots = Sweep::slots;
  static constexpr int lanes = Tile<Real, FusedFrame>::lanes;
  static constexpr int stream_count =
      slot_count(Sweep::loaded & ~Sweep::labels) + slot_count(Sweep::stored);
  /// The rows of the grid that are loaded or stored next.
  using Streams = Array<const Real*, stream_count>;

  /// A row as one level sees it.
  struct Rows {
    const Real* centre;
    Real* below;
    Real* above;
    Index north;
    Index pitch;        ///< From one slot's row above to the next's.
    Index slot_stride;  ///< The same for the other two.
  };

  struct Source {
    const Rows& rows;
    Index x;

    SPILLWAY_PORTABLE Real read(int slot, int dx, int dy, int dz) const {
      if (dz != 0) {
        return dz < 0 ? rows.below[slot * rows.slot_stride + x] : rows.above[slot * rows.pitch + x];
      }
      return rows.centre[slot * rows.slot_stride + dy * rows.north + x + dx];
    }
    /// Bytes among the numbers would keep the loop from being vectorised.
    SPILLWAY_PORTABLE int read_label(int slot, int dx, int dy, int dz) const {
      return static_cast<int>(read(slot, dx, dy, dz));
    }
  };

  /// Each field's row on its way through the levels comes first, and then the sheets. Each of
  /// those has a spare line at either end, or a row's ends would take another field for labels.
  Index room_rows() const { return slots * (2 * Sweep::levels * (tile_.rows() + 3) + 1); }
  Real* passing(int slot) const { return room_ + slot * tile_.pitch(); }
  Real* sheet_row(int level, int slot, int row, int z) const {
    return passing(slots + row) + lanes + ((2 * level + (z & 1)) * slots + slot) * sheet_cells_;
  }

  Real* result_row(int slot, int row, int z) const {
    return ring_of<Real>(sweep_.results[slot]).plane(z) + tile_.y_of(row) * sweep_.pitch() +
           columns_.begin;
  }

  /// Takes a row through the levels that are `ready`, while it is in the nearest cache.
  void take_in(int row, int z, int ready, int next_row, int next_z) {
    // Rows near the edge of the halo are worn away by the earlier levels.
    const int levels =
        tile_.halo_rows() > 0 ? std::min({row, tile_.rows() - 1 - row, ready}) : ready;
    const bool finishes = levels == levels_;
    Streams streams{};
    int stream = 0;
    SPILLWAY_UNROLL
    for (int slot = 0; slot < slots; ++slot) {
      if (has_slot(Sweep::labels, slot)) {
        tile_.load(tile_.source(ring_of<const Label>(sweep_.values[slot]), row, z), passing(slot));
      } else if (has_slot(Sweep::loaded, slot)) {
        const PlaneRing<const Real> values = ring_of<const Real>(sweep_.values[slot]);
        tile_.load(tile_.source(values, row, z), passing(slot));
        streams[stream++] = tile_.source(values, next_row, next_z);
      }
      if (has_slot(Sweep::stored, slot)) {
        streams[stream++] = finishes ? result_row(slot, row, z - levels) : room_;
      }
    }
    for (int level = 0; level < levels; level += Sweep::updates) {
      take_step(sweep_.chains[level / Sweep::updates], level, levels, row, z, streams);
    }
    SPILLWAY_UNROLL
    for (int slot = 0; slot < slots; ++slot) {
      if (!finishes) {
        tile_.copy(passing(slot), tile_.pitch(), sheet_row(levels, slot, row, z));
      } else if (has_slot(Sweep::stored, slot)) {
        tile_.copy(passing(slot) + levels, columns_.size(), result_row(slot, row, z - levels));
      }
    }
  }

  template <int Update = 0, class Part>
  void take_step(const Part& chain, int level, int end, int row, int z, const Streams& streams) {
    update_row<Update>(chain, level, row, z, streams);
    if constexpr (Update + 1 < Sweep::updates) {
      if (level + 1 < end) {
        take_step<Update + 1>(chain.tail, level + 1, end, row, z, streams);
      }
    }
  }

  /// It also prefetches the level's part of each stream.
  template <int Update, class Part>
  void update_row(const Part& shared_chain, int level, int row, int z, Streams streams) const {
    constexpr unsigned live = Sweep::wiring().live(Update);
    constexpr unsigned handed_on =
        Sweep::wiring().live(Update + 1) & ~Sweep::wiring().at(Update).written;
    const Part chain = shared_chain;  // Stores cannot alias a local.
    const int plane = z - 1 - level;
    const unsigned row_faces =
        sweep_.faces_at(1, tile_.y_of(row)) | sweep_.faces_at(2, sweep_.fold(2, plane));
    const unsigned* column_faces = tile_.column_faces();
    const unsigned* line_faces = line_faces_.data();
    const Rows rows{sheet_row(level, 0, row, z + 1),
                    sheet_row(level, 0, row, z),
                    passing(0),
                    tile_.halo_rows() > 0 ? tile_.pitch() : 0,
                    tile_.pitch(),
                    sheet_cells_};
    const int first_x = static_cast<int>(columns_.begin) - levels_;
    const int y = tile_.unfolded_y(row);
    const auto update_cell = [&](int x, unsigned faces) SPILLWAY_INLINE {
      constexpr auto outputs = Part::Head::outputs();
      const Source source{rows, x};
      const auto results =
          chain.update(cell_of(chain, sweep_, source, {first_x + x, y, plane}, faces));
      SPILLWAY_UNROLL
      for (int slot = 0; slot < slots; ++slot) {
        if (has_slot(live, slot)) {
          rows.below[slot * rows.slot_stride + x] = source.read(slot, 0, 0, 1);
        }
        if (has_slot(handed_on, slot)) {
          rows.above[slot * rows.pitch + x] = source.read(slot, 0, 0, 0);
        }
      }
      SPILLWAY_UNROLL
      for (int i = 0; i < outputs.size; ++i) {
        rows.above[outputs[i] * rows.pitch + x] = results[i];
      }
    };
    const auto lines = static_cast<int>(ceil_div(tile_.columns(), lanes));
    for (int line = 0; line < lines; ++line) {
      if (const int turn = level * lines + line; turn % Sweep::levels == 0) {
        SPILLWAY_UNROLL
        for (const Real* stream : streams.items) {
          tile_.prefetch(stream + turn / Sweep::levels * lanes);
        }
      }
      // NOLINTNEXTLINE(bugprone-branch-clone): it does not look inside OpenMP loops.
      if (!TakesFacesApart<typename Part::Head::Update> || (row_faces | line_faces[line]) == 0) {
#pragma omp simd
        for (int lane = 0; lane < lanes; ++lane) {
          update_cell(line * lanes + lane, 0);
        }
      } else {
#pragma omp simd
        for (int lane = 0; lane < lanes; ++lane) {
          update_cell(line * lanes + lane, row_faces | column_faces[line * lanes + lane]);
        }
      }
    }
  }

  const Sweep& sweep_;
  int levels_;
  Range columns_;
  Tile<Real, FusedFrame> tile_;
  Index sheet_cells_;
  Real* room_;
  std::vector<unsigned> line_faces_;
};

}  // namespace spillway::openmp
