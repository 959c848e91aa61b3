#pragma once

#include "core/parallel.hpp"
#include "kernels/openmp/instruction_set.hpp"
#include "kernels/openmp/sheet_tiles.hpp"
#include "kernels/openmp/strip.hpp"
#include "kernels/openmp/wide_marcher.hpp"

namespace spillway::openmp {

/// A row of a Sweep, ready to be updated a strip at a time.
template <class Update>
class Row {
 public:
  using Real = typename Update::Real;

  struct Spare {
    RowEnd<Real, Update::radius> values;
    RowEnd<Label, Update::radius> labels;
  };

  Row(const Sweep<Update>& sweep, int y, int z) : values_(sweep.values, sweep.edges, y, z) {
    if constexpr (Update::labelled) {
      labels_ = {sweep.labels, sweep.edges, y, z};
    }
    for (int i = 0; i < Update::inputs; ++i) {
      inputs_[i] = sweep.inputs[i].plane(z) + y * sweep.edges.layout.pitch;
    }
  }

  void move_to(const Edges& edges, Range strip, Spare& spare) {
    values_.move_to(edges, strip, spare.values);
    if constexpr (Update::labelled) {
      labels_.move_to(edges, strip, spare.labels);
    }
  }

  Real updated(const Update& update, Index x, unsigned faces) const {
    PointOf<Update> point{};
    point.value = values_.at(x);
    if constexpr (Update::labelled) {
      point.label = labels_.at(x);
    }
    for (int i = 0; i < Update::inputs; ++i) {
      point.input[i] = inputs_[i][x];
    }
    point.faces = faces;
    return update(point);
  }

 private:
  StarStrip<Real, Update::radius> values_;
  StarStrip<Label, Update::radius> labels_;
  std::array<const Real*, Update::inputs> inputs_{};
};

template <class Update>
void sweep_row(const Sweep<Update>& sweep, int y, int z) {
  const Edges& edges = sweep.edges;
  const unsigned row_faces = edges.faces_at(1, y) | edges.faces_at(2, z);
  typename Update::Real* result = sweep.result.plane(z) + y * edges.layout.pitch;
  typename Row<Update>::Spare spare;
  Row<Update> row(sweep, y, z);

#pragma GCC unroll 1
  for (const Range strip : strips_of_row<Update::radius>(edges.layout.nx)) {
    if (strip.empty()) {
      continue;
    }
    row.move_to(edges, strip, spare);
    const auto faces_at = [&](Index x) {
      return row_faces | edges.faces_at(0, static_cast<int>(x));
    };
    if (row_faces != 0 || (faces_at(strip.begin) != 0 && faces_at(strip.end - 1) != 0)) {
      for (Index x = strip.begin; x < strip.end; ++x) {
        result[x] = row.updated(sweep.update, x, faces_at(x));
      }
      continue;
    }
    // At most one end is on a face. It goes first, since the result may replace an input.
    const Index end = faces_at(strip.begin) != 0 ? strip.begin : strip.end - 1;
    const auto on_face = faces_at(end) != 0 ? row.updated(sweep.update, end, faces_at(end)) : 0;
#pragma omp simd
    for (Index x = strip.begin; x < strip.end; ++x) {
      result[x] = row.updated(sweep.update, x, 0);
    }
    if (faces_at(end) != 0) {
      result[end] = on_face;
    }
  }
}

/// Threads march bands of rows along z, so that each plane's band is still in a core's own cache
/// when the planes above it need it.
template <class Update>
void sweep_bands(const Sweep<Update>& sweep, Range rows) {
  constexpr Index band_bytes = Index{64} << 10;
  const Layout& layout = sweep.edges.layout;
  const Index row_bytes = layout.pitch * Index{sizeof(typename Update::Real)};
  const Index band_rows = std::clamp<Index>(ceil_div(rows.size(), threads_at_hand()), 1,
                                            std::max<Index>(band_bytes / row_bytes, 4));
  const Index planes = sweep.planes.size();
  const Index items = ceil_div(rows.size(), band_rows) * planes;

  parallel_for(items, planes * layout.plane_cells(), [&](Index item) {
    const auto z = static_cast<int>(sweep.planes.begin + item % planes);
    const Index first_row = rows.begin + item / planes * band_rows;
    const Index end_row = std::min(first_row + band_rows, rows.end);
    call_vectorised([&] {
      // Stores cannot alias a local, so weights stay in registers.
      const Sweep<Update> own = sweep;
      for (auto y = static_cast<int>(first_row); y < end_row; ++y) {
        sweep_row(own, y, z);
      }
    });
  });
}

template <class Update>
void run(const Sweep<Update>& sweep, Range wanted_rows) {
  const Range rows = wanted_rows.clipped({0, sweep.edges.layout.ny});
  if constexpr (Update::radius > 1 && !Update::labelled) {
    // A short march would not repay the copies of the planes around it.
    if (sweep.planes.size() > Update::radius) {
      using Marcher = WideMarcher<Update>;
      const Sheets sheets{Marcher::sheets, Marcher::halo, sizeof(typename Update::Real)};
      for_each_sheet_tile(
          sheets, sweep.edges.layout.nx, rows, sweep.planes, [&](const Triple<Range>& tile) {
            call_vectorised([&] { Marcher(sweep, tile[0], tile[1]).march(tile[2]); });
          });
      return;
    }
  }
  sweep_bands(sweep, rows);
}

}  // namespace spillway::openmp
