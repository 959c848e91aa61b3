#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "kernels/general_sweep.hpp"

namespace spillway::openmp {

/// The media of a row's cells, for an update that has them from labels. Looking one up costs far
/// more than an update, so it is done once for each run of like labels, and like rows keep theirs.
template <class Update>
class RowMedia {
  using Real = typename Update::Real;
  using Medium = typename Update::Medium;
  static constexpr Reach reach = Update::reads()[label_input<Update>];
  static constexpr int rows = reach.along(1) + 1;
  static constexpr int line_count = rows * (reach.along(2) + 1);

 public:
  /// Numbers lie so far apart that they fall into different sets of the cache.
  static constexpr Index stride = (4096 + 192) / sizeof(Real);
  static constexpr Index reals = Medium::size * stride;

  /// The labels at the row's first cell, for each offset along y and z.
  struct Lines {
    Array<const Label*, line_count> starts;
    Index stride;  ///< From one row to the next.
  };

  explicit RowMedia(Real* numbers) : numbers_(numbers) {}

  SPILLWAY_PORTABLE Medium at(Index column) const {
    Medium medium;
    SPILLWAY_UNROLL
    for (int i = 0; i < Medium::size; ++i) {
      medium[i] = numbers_[i * stride + column];
    }
    return medium;
  }

  /// Whether the media of the row before serve so many `columns` of this one.
  static bool repeats(const Lines& lines, int columns) {
    return std::ranges::all_of(lines.starts.items, [&](const Label* line) {
      const Label* first = line - reach.down[0];
      return std::memcmp(first, first - lines.stride, columns + reach.along(0)) == 0;
    });
  }

  [[gnu::noinline, gnu::flatten]] void find(const GeneralSweep<Update>& sweep, const Lines& lines,
                                            int columns) const {
    for (int column = 0, end = 0; column < columns; column = end) {
      const Source source{lines, column};
      const Medium medium = sweep.update.medium(Cell<Update, Source>{sweep, source});
      end = end_of_run(lines, column, columns);
      for (int i = 0; i < Medium::size; ++i) {
        std::fill(numbers_ + i * stride + column, numbers_ + i * stride + end, medium[i]);
      }
    }
  }

 private:
  struct Source {
    const Lines& lines;
    int column;

    template <class T>
    SPILLWAY_PORTABLE T read(int /*input*/, int dx, int dy, int dz) const {
      return lines.starts[(reach.down[2] + dz) * rows + reach.down[1] + dy][column + dx];
    }
  };

  /// The first cell after `first` that may see other labels than that does.
  static int end_of_run(const Lines& lines, int first, int columns) {
    static_assert(!reach.is_own_cell(), "only a copy of a row has room to read beyond its end");
    const auto word_at = [](const Label* place) {
      std::uint64_t word = 0;
      std::memcpy(&word, place, sizeof(word));
      return word;
    };
    for (int x = first - reach.down[0]; x < columns + reach.up[0] - 1; x += 8) {
      std::uint64_t changes = 0;
      for (const Label* line : lines.starts.items) {
        changes |= word_at(line + x) ^ word_at(line + x + 1);
      }
      if (changes != 0) {
        return std::clamp(x + std::countr_zero(changes) / 8 + 1 - reach.up[0], first + 1, columns);
      }
    }
    return columns;
  }

  Real* numbers_;
};

/// For an update that has no media, or works them out in every cell.
struct NoRowMedia {
  static constexpr Index reals = 0;

  explicit NoRowMedia(const void* /*numbers*/) {}
};

}  // namespace spillway::openmp
