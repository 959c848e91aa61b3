#pragma once

#include "kernels/openmp/general.hpp"
#include "kernels/staggered_sweep.hpp"

namespace spillway::openmp {

template <class Sweep>
[[gnu::noinline]] void update_cells(const Sweep& sweep, Range columns, int y, int z) {
  call_with_fma([&] {
    for (auto x = static_cast<int>(columns.begin); x < columns.end; ++x) {
      sweep.update_cell(x, y, z);
    }
  });
}

/// Updates one row of a StaggeredSweep: each run of plain cells in a vector loop, and the others
/// one by one.
template <class Sweep>
class StaggeredRow {
  using Update = typename Sweep::Update;
  using Real = typename Sweep::Real;

 public:
  /// `zeros` must be as long as the columns that it is to update.
  StaggeredRow(const Sweep& sweep, int y, int z, Real* zeros)
      : sweep_(sweep),
        y_(y),
        z_(z),
        zeros_(zeros),
        row_stride_(sweep.axes[1].step * sweep.grid.pitch) {
    SPILLWAY_UNROLL
    for (int field = 0; field < Update::fields; ++field) {
      SPILLWAY_UNROLL
      for (int i = 0; i <= 2 * Sweep::radius; ++i) {
        starts_[field][i] =
            sweep.fields[field].template plane<Real>(z + (i - Sweep::radius) * sweep.axes[2].step) +
            y * sweep.grid.pitch;
      }
    }
  }

  void update(Range columns) const {
    const auto& along = sweep_.axes[0];
    const bool is_plain = sweep_.axes[1].is_plain(y_) && sweep_.axes[2].is_plain(z_);
    const Label* marks = sweep_.marks_in_row(y_, z_);
    const auto end = static_cast<int>(std::min<Index>(columns.end, along.end));
    for (int x = std::max(static_cast<int>(columns.begin), along.first); x < end;) {
      int stop = is_plain && along.is_plain(x) ? std::min(end, along.end_plain) : x;
      const Layers<Real>& layers = sweep_.layers;
      const Layer<Real>& next = layers.nearest(0, x);
      stop = next.end > x ? std::min(next.contains(x) ? next.end : next.begin, stop) : stop;
      stop = marks != nullptr ? first_marked(marks, x, stop) : stop;
      if (stop == x) {
        stop = is_plain ? x + 1 : end;
        update_cells(sweep_, {x, stop}, y_, z_);
      } else if (next.contains(x) || layers.contains(1, y_) || layers.contains(2, z_)) {
        update_run(RowLayers<Real, sponge_column + 1>(layers, x, y_, z_, zeros_), x, stop);
      } else {
        update_run(NoRowLayers{}, x, stop);
      }
      x = stop;
    }
  }

 private:
  struct PlainCell {
    static constexpr bool is_plain = true;

    const StaggeredRow& row;
    int x;

    SPILLWAY_PORTABLE Real operator()(int field, int dx = 0, int dy = 0, int dz = 0) const {
      return row.starts_[field][Sweep::radius + dz][dy * row.row_stride_ + x + dx];
    }
  };

  static int first_marked(const Label* marks, int x, int end) {
    constexpr std::uint64_t in_each_byte = 0x0101010101010101U * mark::near_any_cut;
    for (std::uint64_t word = 0; x + 8 <= end; x += 8) {
      std::memcpy(&word, marks + x, sizeof(word));
      if ((word & in_each_byte) != 0) {
        break;
      }
    }
    while (x < end && (marks[x] & mark::near_any_cut) == 0) {
      ++x;
    }
    return x;
  }

  template <class OwnLayers>
  SPILLWAY_PORTABLE void update_plain(const OwnLayers& layers, int x) const {
    const PlainCell cell{*this, x};
    Slopes<Real> slopes;
    Real kept = 1;
    SPILLWAY_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      SPILLWAY_UNROLL
      for (int component = 0; component < 3; ++component) {
        slopes[axis][component] =
            layers.stretch(x, axis, component, sweep_.plain_slope(cell, axis, component),
                           2 * Sweep::up(axis, component));
      }
      if constexpr (!std::is_same_v<OwnLayers, NoRowLayers>) {
        kept -= layers.profile_at(x, axis, sponge_column);
      }
    }
    const typename Sweep::Results results = sweep_.results_at(cell, slopes, kept);
    SPILLWAY_UNROLL
    for (int i = 0; i < Update::outputs; ++i) {
      starts_[i][Sweep::radius][x] = results[i];
    }
  }

  template <class OwnLayers>
  SPILLWAY_PORTABLE void update_run(const OwnLayers& layers, int first, int end) const {
#pragma omp simd
    for (int x = first; x < end; ++x) {
      update_plain(layers, x);
    }
  }

  const Sweep& sweep_;
  int y_;
  int z_;
  Real* zeros_;
  Index row_stride_;
  Array<Array<Real*, 2 * Sweep::radius + 1>, Update::fields> starts_;
};

template <class Update, int Radius>
void run(const StaggeredSweep<Update, Radius>& sweep, Range rows) {
  using Real = typename Update::Real;
  const Range planes =
      Range{sweep.first_plane, sweep.end_plane}.clipped({sweep.axes[2].first, sweep.axes[2].end});
  const Range own_rows = rows.clipped({sweep.axes[1].first, sweep.axes[1].end});
  if (planes.empty() || own_rows.empty()) {
    return;
  }
  // The cache should keep the planes of three fields that are read along z, and one of each other.
  const auto row_bytes = [](Index columns) {
    return (6 * Radius + Update::fields) * columns * Index{sizeof(Real)};
  };
  for_each_tile(sweep.grid, own_rows, planes, sizeof(Real), row_bytes,
                [&](const Triple<Range>& tile) {
                  std::vector<Real> zeros(tile[0].size());
                  call_vectorised([&] {
                    const auto own = sweep;  // Stores cannot alias a local.
                    for (auto z = static_cast<int>(tile[2].begin); z < tile[2].end; ++z) {
                      for (auto y = static_cast<int>(tile[1].begin); y < tile[1].end; ++y) {
                        StaggeredRow(own, y, z, zeros.data()).update(tile[0]);
                      }
                    }
                  });
                });
}

}  // namespace spillway::openmp
