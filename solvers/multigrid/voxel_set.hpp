#pragma once

#include <bit>
#include <cstdint>

#include "core/range.hpp"

namespace spillway::multigrid {

/// The grid is cut into blocks with this many voxels along each side. A block's part of a plane is
/// a square.
inline constexpr int block_side = 8;

/// Some of a block's voxels, as a word for each plane with a byte for each row.
struct VoxelSet {
  using Word = std::uint64_t;
  static constexpr Word first_column = 0x0101010101010101;

  std::array<Word, block_side> planes{};

  friend bool operator==(const VoxelSet&, const VoxelSet&) = default;

  template <class Operator>
  VoxelSet combined(const VoxelSet& other, const Operator& combine) const {
    VoxelSet result;
    std::ranges::transform(planes, other.planes, result.planes.begin(), combine);
    return result;
  }

  VoxelSet operator&(const VoxelSet& other) const { return combined(other, std::bit_and()); }
  VoxelSet operator|(const VoxelSet& other) const { return combined(other, std::bit_or()); }
  VoxelSet without(const VoxelSet& other) const {
    return combined(other, [](Word own, Word others) { return own & ~others; });
  }

  bool empty() const { return *this == VoxelSet{}; }

  int size() const {
    int count = 0;
    for (const Word plane : planes) {
      count += std::popcount(plane);
    }
    return count;
  }

  /// The place of the first voxel. There must be one.
  Triple<int> first() const {
    int z = 0;
    while (planes[z] == 0) {
      ++z;
    }
    const int bit = std::countr_zero(planes[z]);
    return {bit % block_side, bit / block_side, z};
  }

  /// Each voxel moved up an axis by one.
  VoxelSet moved_up(int axis) const {
    VoxelSet moved;
    for (int z = 0; z < block_side; ++z) {
      const Word below = z > 0 ? planes[z - 1] : 0;
      moved.planes[z] = axis == 0 ? planes[z] << 1 & ~first_column
                                  : (axis == 1 ? planes[z] << block_side : below);
    }
    return moved;
  }

  /// The voxels at one position along an axis. Those that face each other get the same bit.
  Word section(int axis, int position) const {
    if (axis == 2) {
      return planes[position];
    }
    Word bits = 0;
    for (int z = 0; z < block_side; ++z) {
      bits |= axis == 0 ? (planes[z] >> position & first_column) << z
                        : (planes[z] >> (block_side * position) & 0xFF) << (block_side * z);
    }
    return bits;
  }

  /// Those that share faces, one after another, with the first.
  VoxelSet first_piece() const {
    const auto [x, y, first_plane] = first();
    VoxelSet piece;
    piece.planes[first_plane] = Word{1} << (block_side * y + x);
    for (VoxelSet before; piece != before;) {
      before = piece;
      for (int z = first_plane; z < block_side; ++z) {
        const Word beside =
            (z > 0 ? piece.planes[z - 1] : 0) | (z + 1 < block_side ? piece.planes[z + 1] : 0);
        piece.planes[z] = spread((piece.planes[z] | beside) & planes[z], planes[z]);
      }
    }
    return piece;
  }

  /// Calls `visit(x, y)` for each voxel of a plane.
  template <class Visit>
  void for_each_in(int z, const Visit& visit) const {
    for (Word bits = planes[z]; bits != 0; bits &= bits - 1) {
      visit(std::countr_zero(bits) % block_side, std::countr_zero(bits) / block_side);
    }
  }

 private:
  static Word spread(Word bits, Word within) {
    for (Word before = 0; bits != before && bits != within;) {
      before = bits;
      bits = (bits | (bits << 1 & ~first_column) | (bits & ~first_column) >> 1 |
              bits << block_side | bits >> block_side) &
             within;
    }
    return bits;
  }
};

}  // namespace spillway::multigrid
