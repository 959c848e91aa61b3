#pragma once

#include <algorithm>
#include <span>

#include "core/range.hpp"

namespace spillway {

/// Whole rows: every x, for these y and z.
struct Block {
  Range y;
  Range z;

  Index rows() const { return y.size() * z.size(); }
  /// Where a row lies, counted in C order.
  Index y_of(Index row) const { return y.begin + row % y.size(); }
  Index z_of(Index row) const { return z.begin + row / y.size(); }
  bool contains(const Block& other) const {
    return other.y.clipped(y) == other.y && other.z.clipped(z) == other.z;
  }
};

/// What a reader fetches for a block where any one plane is spread over the whole file: up to so
/// many whole `planes` that hold it, or the block alone if those are too few.
inline Block planes_holding(const Block& block, const Triple<Index>& shape, Index planes) {
  if (planes < block.z.size()) {
    return block;
  }
  const Index end = std::min(block.z.begin + planes, shape[2]);
  return {{0, shape[1]}, {std::max<Index>(end - planes, 0), end}};
}

/// A box of numbers that is read a block at a time, so that it is never in memory whole.
class Volume {
 public:
  Volume() = default;
  Volume(const Volume&) = delete;
  Volume& operator=(const Volume&) = delete;
  virtual ~Volume() = default;

  /// Cells along x, y and z; each at least one, and `within_size_limits`.
  virtual Triple<Index> shape() const = 0;

  /// Fills `values` with the block in C order, [z][y][x]. Blocks may be asked for in any order,
  /// from one thread. Throws InputError where the data turn out to be unusable.
  virtual void read(const Block& block, std::span<double> values) = 0;

  /// Whether it knows that all its planes hold the same values.
  virtual bool has_like_planes() const { return false; }
};

}  // namespace spillway
