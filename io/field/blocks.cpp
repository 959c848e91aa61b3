#include "io/field/blocks.hpp"

#include <limits>

namespace spillway {
namespace {

constexpr Index block_cells = Index{1} << 21;

/// The largest block that starts at `row` and ends by `end`.
Block block_from(const Triple<Index>& shape, Index row, Index end) {
  const Index rows = std::clamp<Index>(block_cells / shape[0], 1, end - row);
  const Index y = row % shape[1];
  const Index z = row / shape[1];
  if (y == 0 && rows >= shape[1]) {
    return {{0, shape[1]}, {z, z + rows / shape[1]}};
  }
  return {{y, std::min(y + rows, shape[1])}, {z, z + 1}};
}

Census census_of_blocks(Volume& volume, const std::vector<Block>& blocks,
                        const BlockVisitor& visit) {
  Census found{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest(), 0};
  Index count = 0;
  std::vector<double> values;
  Scan scan(std::ssize(blocks));
  for (const Block& block : blocks) {
    values.resize(block.rows() * volume.shape()[0]);
    volume.read(block, values);
    double min = found.min;
    double max = found.max;
    double sum = found.mean;
    for (const double value : values) {
      min = std::min(min, value);
      max = std::max(max, value);
      sum += value;
    }
    const auto first = [&](double value) {
      return cell_in(block, volume.shape()[0], std::ranges::find(values, value) - values.begin());
    };
    found = {min, max, sum, min < found.min ? first(min) : found.lowest,
             max > found.max ? first(max) : found.highest};
    if (visit) {
      visit(block, values);
    }
    count += std::ssize(values);
    scan.advance(1);
  }
  found.mean /= static_cast<double>(count);
  return found;
}

}  // namespace

std::vector<Block> blocks_of(const Triple<Index>& shape, Range rows) {
  std::vector<Block> blocks;
  for (Index row = rows.begin; row < rows.end; row += blocks.back().rows()) {
    blocks.push_back(block_from(shape, row, rows.end));
  }
  return blocks;
}

std::vector<Block> blocks_within(Index row_cells, const Block& whole) {
  std::vector<Block> blocks =
      blocks_of({row_cells, whole.y.size(), whole.z.size()}, {0, whole.rows()});
  for (Block& block : blocks) {
    block = {{whole.y.begin + block.y.begin, whole.y.begin + block.y.end},
             {whole.z.begin + block.z.begin, whole.z.begin + block.z.end}};
  }
  return blocks;
}

Census census_of(Volume& volume, const BlockVisitor& visit) {
  constexpr Index samples = most_census_cells / block_cells;
  const Triple<Index> shape = volume.shape();
  if (cell_count(shape) <= most_census_cells) {
    return census_of(volume, Portion{}, visit);
  }
  const Index rows = shape[1] * shape[2];
  std::vector<Block> blocks;
  for (Index sample = 0; sample < std::min(samples, rows); ++sample) {
    blocks.push_back(block_from(shape, sample * rows / std::min(samples, rows), rows));
  }
  return census_of_blocks(volume, blocks, visit);
}

Census census_of(Volume& volume, Portion portion, const BlockVisitor& visit) {
  const Triple<Index> shape = volume.shape();
  return census_of_blocks(volume, blocks_of(shape, portion.of(shape[1] * shape[2])), visit);
}

void repeat_first_plane(std::byte* data, const Layout& layout, Index value_bytes, Index planes,
                        Scan& scan) {
  constexpr Index piece = Index{256} << 10;  // It stays in a core's cache as it is copied.
  constexpr Index batch_bytes = Index{1} << 30;
  const Index bytes = layout.plane_stride() * value_bytes;
  const Index pieces = ceil_div(bytes, piece);
  const Index at_once = ceil_div(batch_bytes, bytes);
  for (Index first = 1; first < planes; first += at_once) {
    const Index count = std::min(at_once, planes - first);
    parallel_for(pieces * count, count * layout.plane_cells(), [&](Index item) {
      const Index offset = item / count * piece;
      std::copy_n(data + offset, std::min(piece, bytes - offset),
                  data + (first + item % count) * bytes + offset);
    });
    scan.advance(count * layout.plane_cells());
  }
}

}  // namespace spillway
