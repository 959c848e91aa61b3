#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "core/range.hpp"
#include "kernels/general_sweep.hpp"
#include "kernels/openmp/row_layers.hpp"
#include "kernels/openmp/row_media.hpp"

namespace spillway::openmp {

/// Marches one x-y tile of a GeneralSweep along z. Inputs that are read beyond the own cell are
/// copied into a core's cache with their mirrors and signs, so that one plain loop serves all rows.
template <class Update>
class GeneralMarcher {
 public:
  using Real = typename Update::Real;

  static constexpr auto reads = Update::reads();
  static constexpr int filters = GeneralSweep<Update>::filters;

  /// One row of a tile takes this much room, over all the planes of all inputs.
  static Index row_bytes(Index columns) {
    Index bytes = 0;
    for (const Reach& reach : reads.items) {
      bytes += reach.is_own_cell() ? 0 : depth_of(reach) * pitch_for(columns) * value_bytes(reach);
    }
    return bytes;
  }

  GeneralMarcher(const GeneralSweep<Update>& sweep, Range columns, Range rows)
      : sweep_(sweep), columns_(columns), rows_(rows) {
    Index bytes = 0;
    for (int input = 0; input < reads.size; ++input) {
      const Reach& reach = reads[input];
      const Index stride = pitch_for(columns.size()) * value_bytes(reach);
      row_strides_[input] = flat() ? 0 : stride;
      sheet_bytes_[input] = reach.is_own_cell() ? 0 : stride * rows_of(reach).size();
      offsets_[input] = bytes;
      bytes += depth_of(reach) * sheet_bytes_[input];
    }
    const Index zeros = filters > 0 ? columns.size() : 0;
    const Index sheet_lines = ceil_div(bytes, sizeof(Line));
    thread_local std::vector<Line> lines;
    lines.resize(std::max<std::size_t>(
        lines.size(),
        sheet_lines + ceil_div((Media::reals + zeros) * Index{sizeof(Real)}, sizeof(Line))));
    sheets_ = reinterpret_cast<std::byte*>(lines.data());
    media_ = reinterpret_cast<Real*>(lines.data() + sheet_lines);
    zeros_ = media_ + Media::reals;
    std::fill_n(zeros_, zeros, Real{0});
  }

  /// Calls `after(z)` for each plane, while the cache still holds it.
  template <class After>
  void march(Range planes, const After& after) {
    for (auto z = static_cast<int>(planes.begin); z < planes.end; ++z) {
      for (int input = 0; input < reads.size; ++input) {
        const Reach& reach = reads[input];
        for (int dz = z == planes.begin ? -reach.down[2] : reach.up[2];
             dz <= reach.up[2] && !reach.is_own_cell(); ++dz) {
          reach.labels ? load<Label>(input, z + dz) : load<Real>(input, z + dz);
        }
      }
      update_plane(z);
      after(z);
    }
  }

 private:
  using Media = Either<shares_media<Update>, RowMedia<Update>, NoRowMedia>;

  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };

  template <class Measure>
  static constexpr int most_of(const Measure& measure) {
    int most = 0;
    for (const Reach& reach : reads.items) {
      most = std::max(most, measure(reach));
    }
    return most;
  }

  static constexpr int depth_of(const Reach& reach) { return reach.along(2) + 1; }

  static constexpr Index value_bytes(const Reach& reach) {
    return reach.labels ? sizeof(Label) : sizeof(Real);
  }

  static constexpr int most_depth = most_of([](const Reach& reach) { return reach.along(2) + 1; });
  /// The cells before and after a row of a sheet, which keep its vectors aligned.
  static constexpr Index margin = round_up(
      most_of([](const Reach& reach) { return std::max(reach.down[0], reach.up[0]); }), 16);

  static constexpr Index pitch_for(Index columns) { return round_up(columns, 16) + 2 * margin; }

  /// The first cell of one row in each plane that each input has.
  struct Rows {
    Array<Array<const std::byte*, most_depth>, reads.size> starts;
    Array<Index, reads.size> strides;
  };

  template <class OwnLayers>
  struct Source {
    const Rows& rows;
    const OwnLayers& layers;
    int x;
    Index column;

    template <class T>
    SPILLWAY_PORTABLE T read(int input, int dx, int dy, int dz) const {
      const std::byte* row =
          rows.starts[input][reads[input].down[2] + dz] + dy * rows.strides[input];
      return reinterpret_cast<const T*>(row)[column + dx];
    }

    SPILLWAY_PORTABLE Real stretch(int axis, int filter, Real derivative) const {
      return layers.stretch(x, axis, filter, derivative);
    }
  };

  /// In planes of one row, every offset along y gives the same cell.
  bool flat() const { return sweep_.grid.extent[1] == 1; }

  Range rows_of(const Reach& reach) const {
    return flat() ? rows_ : Range{rows_.begin - reach.down[1], rows_.end + reach.up[1]};
  }

  /// Where the copy of the tile's first cell in a row lies.
  std::byte* copy_of(int input, Index y, int z) const {
    const Reach& reach = reads[input];
    return sheets_ + offsets_[input] + wrap(z, depth_of(reach)) * sheet_bytes_[input] +
           (y - rows_of(reach).begin) * row_strides_[input] + margin * value_bytes(reach);
  }

  template <class T>
  void load(int input, int z) const {
    const Reach& reach = reads[input];
    const Operand& field = sweep_.inputs[input];
    const Range wanted{columns_.begin - reach.down[0], columns_.end + reach.up[0]};
    const Range held = wanted.clipped({0, field.axes[0].count});
    const Axis::Image plane = field.axes[2].fold(z);
    for (auto y = static_cast<int>(rows_of(reach).begin); y < rows_of(reach).end; ++y) {
      const Axis::Image line = field.axes[1].fold(y);
      const T* from = field.plane<T>(plane.index) + line.index * sweep_.grid.pitch;
      T* to = reinterpret_cast<T*>(copy_of(input, y, z));
      const bool negated = line.negated != plane.negated;
#pragma omp simd
      for (Index x = held.begin; x < held.end; ++x) {
        to[x - columns_.begin] = negated ? static_cast<T>(-from[x]) : from[x];
      }
      for (const Range beyond : {Range{wanted.begin, held.begin}, Range{held.end, wanted.end}}) {
        for (Index x = std::max(beyond.begin, wanted.begin); x < beyond.end; ++x) {
          const Axis::Image cell = field.axes[0].fold(static_cast<int>(x));
          to[x - columns_.begin] =
              cell.negated != negated ? static_cast<T>(-from[cell.index]) : from[cell.index];
        }
      }
    }
  }

  Rows rows_at(int y, int z) const {
    Rows rows{};
    SPILLWAY_UNROLL
    for (int input = 0; input < reads.size; ++input) {
      const Reach& reach = reads[input];
      rows.strides[input] = row_strides_[input];
      SPILLWAY_UNROLL
      for (int i = 0; i < most_depth; ++i) {
        rows.starts[input][i] =
            reach.is_own_cell() ? sweep_.inputs[input].template plane<std::byte>(z) +
                                      (y * sweep_.grid.pitch + columns_.begin) * value_bytes(reach)
                                : copy_of(input, y, z - reach.down[2] + i);
      }
    }
    return rows;
  }

  using Targets = Array<Real*, Update::outputs>;

  /// The row at hand.
  struct Row {
    Rows inputs;
    Targets targets;
    int y;
    int z;
  };

  template <class OwnLayers>
  SPILLWAY_PORTABLE void update_cell(const Row& row, const OwnLayers& layers, int x,
                                     unsigned faces) const {
    const Source<OwnLayers> source{row.inputs, layers, x, x - columns_.begin};
    const Cell<Update, Source<OwnLayers>> cell{sweep_, source, x, row.y, row.z, faces};
    Array<Real, Update::outputs> results;
    if constexpr (shares_media<Update>) {
      results = sweep_.update(cell, Media(media_).at(source.column));
    } else {
      results = sweep_.results_at(cell);
    }
    SPILLWAY_UNROLL
    for (int i = 0; i < Update::outputs; ++i) {
      row.targets[i][x] = results[i];
    }
  }

  void find_media(const Row& row) const {
    constexpr int input = label_input<Update>;
    constexpr Reach reach = reads[input];
    typename Media::Lines lines{.stride = row.inputs.strides[input]};
    for (int line = 0; line < lines.starts.size; ++line) {
      lines.starts[line] =
          reinterpret_cast<const Label*>(row.inputs.starts[input][line / (reach.along(1) + 1)]) +
          (line % (reach.along(1) + 1) - reach.down[1]) * lines.stride;
    }
    const auto columns = static_cast<int>(columns_.size());
    if (row.y == rows_.begin || !Media::repeats(lines, columns)) {
      Media(media_).find(sweep_, lines, columns);
    }
  }

  template <class OwnLayers>
  SPILLWAY_PORTABLE void update_part(const Row& row, const OwnLayers& layers, int first,
                                     int last) const {
    if constexpr (WatchesFaces<Update>) {
      // Cells on a watched face are few, and take the slow way.
      const SweepGrid& grid = sweep_.grid;
      const unsigned row_faces = grid.faces_at(1, row.y) | grid.faces_at(2, row.z);
      const int begin = first;
      const int end = last;
      first = row_faces != 0 ? end : begin + (grid.faces_at(0, begin) != 0 ? 1 : 0);
      last = std::max(first, end - (grid.faces_at(0, end - 1) != 0 ? 1 : 0));
      for (int x = first > begin ? begin : last; x < end; x = x + 1 == first ? last : x + 1) {
        update_cell(row, layers, x, row_faces | grid.faces_at(0, x));
      }
    }
#pragma omp simd
    for (int x = first; x < last; ++x) {
      update_cell(row, layers, x, 0);
    }
  }

  void update_row(int y, int z) const {
    Row row{rows_at(y, z), {}, y, z};
    Targets& targets = row.targets;
    SPILLWAY_UNROLL
    for (int i = 0; i < Update::outputs; ++i) {
      targets[i] = sweep_.outputs[i].template plane<Real>(z) + y * sweep_.grid.pitch;
    }
    if constexpr (shares_media<Update>) {
      find_media(row);
    }
    const auto begin = static_cast<int>(columns_.begin);
    const auto end = static_cast<int>(columns_.end);
    for (int x = begin, stop = end; x < end; x = std::exchange(stop, end)) {
      if constexpr (filters > 0) {
        const Layers<Real>& layers = sweep_.layers;
        const Layer<Real>& next = layers.nearest(0, x);
        stop = next.end > x ? std::min(next.contains(x) ? next.end : next.begin, end) : end;
        if (next.contains(x) || layers.contains(1, y) || layers.contains(2, z)) {
          update_part(row, RowLayers<Real>(layers, x, y, z, zeros_), x, stop);
          continue;
        }
      }
      update_part(row, NoRowLayers{}, x, stop);
    }
    for (int i = 0; i < Update::outputs; ++i) {
      const int held = std::clamp(sweep_.outputs[i].held_in_row(y, z), begin, end);
      std::fill(targets[i] + held, targets[i] + end, Real{0});
    }
  }

  void update_plane(int z) const {
    for (auto y = static_cast<int>(rows_.begin); y < rows_.end; ++y) {
      update_row(y, z);
    }
  }

  const GeneralSweep<Update> sweep_;  ///< A copy, which no store can alias.
  Range columns_;
  Range rows_;
  Array<Index, reads.size> row_strides_{};
  Array<Index, reads.size> sheet_bytes_{};
  Array<Index, reads.size> offsets_{};
  std::byte* sheets_;
  Real* media_;
  Real* zeros_;
};

}  // namespace spillway::openmp
