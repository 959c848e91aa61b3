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

Survey survey_blocks(Volume& volume, const std::vector<Block>& blocks) {
  Survey found{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest(), 0};
  Index count = 0;
  std::vector<double> values;
  for (const Block& block : blocks) {
    values.resize(block.rows() * volume.shape()[0]);
    volume.read(block, values);
    for (const double value : values) {
      found = {std::min(found.min, value), std::max(found.max, value), found.mean + value};
    }
    count += std::ssize(values);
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

Survey survey(Volume& volume) {
  constexpr Index samples = 16;
  const Triple<Index> shape = volume.shape();
  if (cell_count(shape) <= samples * block_cells) {
    return survey(volume, Share{});
  }
  const Index rows = shape[1] * shape[2];
  std::vector<Block> blocks;
  for (Index sample = 0; sample < std::min(samples, rows); ++sample) {
    blocks.push_back(block_from(shape, sample * rows / std::min(samples, rows), rows));
  }
  return survey_blocks(volume, blocks);
}

Survey survey(Volume& volume, Share share) {
  const Triple<Index> shape = volume.shape();
  return survey_blocks(volume, blocks_of(shape, share.of(shape[1] * shape[2])));
}

}  // namespace spillway
