#pragma once

#include <functional>
#include <vector>

#include "core/layout.hpp"
#include "core/parallel.hpp"
#include "core/scan.hpp"
#include "io/volume/volume.hpp"

namespace spillway {

/// Cuts `rows` of a volume, counted through all its planes, into blocks of about 16 MiB.
std::vector<Block> blocks_of(const Triple<Index>& shape, Range rows);

/// The same for the rows of a block.
std::vector<Block> blocks_within(Index row_cells, const Block& whole);

/// The cell that a block's values have at `position`, in rows of so many cells.
inline Triple<Index> cell_in(const Block& block, Index row_cells, Index position) {
  const Index row = position / row_cells;
  return {position % row_cells, block.y_of(row), block.z_of(row)};
}

struct Census {
  double min;
  double max;
  double mean;
  Triple<Index> lowest{};  ///< The first cells that hold `min` and `max`.
  Triple<Index> highest{};
};

/// Sees the values of each block that a census reads.
using BlockVisitor = std::function<void(const Block& block, std::span<const double> values)>;

/// A larger volume is sampled.
inline constexpr Index most_census_cells = Index{1} << 25;

/// Reads a whole volume of up to `most_census_cells`, or as many cells spread over a larger one.
Census census_of(Volume& volume, const BlockVisitor& visit = {});

/// Reads every cell in a portion of the rows.
Census census_of(Volume& volume, Portion portion, const BlockVisitor& visit = {});

/// Fills some `cells` of a stored row with the differences of `values` from `reference`, and its
/// padding with 0.
template <class T>
void fill_row(const double* values, const Layout& layout, Range cells, double reference, T* row) {
  std::transform(values, values + cells.size(), row + cells.begin,
                 [reference](double value) { return static_cast<T>(value - reference); });
  std::fill(row + layout.nx, row + layout.pitch, T{});
}

/// Copies the first of so many stored `planes` to the others.
void repeat_first_plane(std::byte* data, const Layout& layout, Index value_bytes, Index planes,
                        Scan& scan);

/// Fills `planes` of a stored array, at `data`, from a volume with the grid's cells in the grid's
/// order. `scan` counts the cells.
template <class T>
void fill_planes(Volume& volume, const Layout& layout, Range planes, double reference, T* data,
                 Scan& scan) {
  const Triple<Index> shape = volume.shape();
  if (volume.has_like_planes() && planes.size() > 1 && shape[2] == layout.nz &&
      shape[0] == layout.nx) {
    fill_planes(volume, layout, {planes.begin, planes.begin + 1}, reference, data, scan);
    repeat_first_plane(reinterpret_cast<std::byte*>(data), layout, sizeof(T), planes.size(), scan);
    return;
  }
  const Index origin = planes.begin * layout.plane_cells();
  std::vector<double> values;
  Range cells{0, 0};  // Of the block at hand, counted from `origin`.
  for (const Block& block :
       blocks_of(shape, {origin / shape[0], planes.end * layout.plane_cells() / shape[0]})) {
    cells = {cells.end, cells.end + block.rows() * shape[0]};
    values.resize(cells.size());
    volume.read(block, values);
    const Range rows{cells.begin / layout.nx, ceil_div(cells.end, layout.nx)};
    parallel_for(rows.size(), cells.size(), [&](Index item) {
      const Index start = (rows.begin + item) * layout.nx;
      const Range part = cells.clipped({start, start + layout.nx});
      fill_row(values.data() + (part.begin - cells.begin), layout,
               {part.begin - start, part.end - start}, reference,
               data + (rows.begin + item) * layout.pitch);
    });
    scan.advance(cells.size());
  }
}

/// The same for some rows of a swapped array, whose planes are `stride` cells apart at `data`. It
/// reads the volume in the volume's own order.
template <class T>
void fill_swapped(Volume& volume, const Layout& layout, const Block& rows, double reference,
                  T* data, Index stride, Scan& scan) {
  std::vector<double> values;
  for (const Block& block : blocks_within(layout.nx, rows)) {
    values.resize(block.rows() * layout.nx);
    volume.read(block, values);
    parallel_for(block.rows(), std::ssize(values), [&](Index item) {
      T* row = data + (block.y_of(item) - rows.y.begin) * stride +
               (block.z_of(item) - rows.z.begin) * layout.pitch;
      fill_row(values.data() + item * layout.nx, layout, {0, layout.nx}, reference, row);
    });
    scan.advance(std::ssize(values));
  }
}

}  // namespace spillway
