#pragma once

#include <vector>

#include "core/layout.hpp"
#include "core/parallel.hpp"
#include "io/volume/volume.hpp"

namespace spillway {

/// Cuts `rows` of a volume, counted through all its planes, into blocks of about 16 MiB.
std::vector<Block> blocks_of(const Triple<Index>& shape, Range rows);

struct Survey {
  double min;
  double max;
  double mean;
};

/// Of all of a volume of up to 2^25 cells; of as many, evenly spread, in a larger one.
Survey survey(Volume& volume);

/// Of every cell in a share of the rows.
Survey survey(Volume& volume, Share share);

/// Fills `planes` of a stored array, at `data`, from a volume with the grid's cells in the grid's
/// order. Each cell becomes its difference from `reference`; padding becomes 0.
template <class T>
void fill_planes(Volume& volume, const Layout& layout, Range planes, double reference, T* data) {
  const Triple<Index> shape = volume.shape();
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
      T* row = data + (rows.begin + item) * layout.pitch;
      std::transform(values.data() + (part.begin - cells.begin),
                     values.data() + (part.end - cells.begin), row + (part.begin - start),
                     [reference](double value) { return static_cast<T>(value - reference); });
      std::fill(row + layout.nx, row + layout.pitch, T{});
    });
  }
}

}  // namespace spillway
