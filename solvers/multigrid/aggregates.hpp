#pragma once

#include "solvers/label_counts.hpp"
#include "solvers/multigrid/voxel_set.hpp"
#include "solvers/scheme/lead_planes.hpp"

namespace spillway::multigrid {

/// By label. Labels of one kind may share an aggregate, and those of `no_kind` are in none.
using Kinds = std::vector<int>;
inline constexpr int no_kind = -1;

/// How many there are.
int count_of(Kinds kinds);

/// The voxels of one kind that are joined within one block.
struct Aggregate {
  VoxelSet voxels;
  std::uint32_t block;
  Label label;  ///< The commonest.
};

/// The faces across one storage axis that two aggregates share.
struct Link {
  std::uint32_t low;
  std::uint32_t high;
  std::uint16_t faces;
  std::uint8_t axis;
  bool wraps;  ///< It leads from the grid's high face to its low one.
};

/// A scan in far fewer parts than voxels, with just the same connections. It is on the storage
/// axes, and only the lead holds any of it.
class Aggregates {
 public:
  Aggregates() = default;
  /// Reads the loaded labels. Every rank calls it.
  Aggregates(const StoredGrid& stored, Kinds kinds, FieldStore& store, FieldId labels);

  /// About how many a grid has, by a sample of its labels.
  static double likely_count(const FieldValues& labels, const Kinds& kinds);
  /// The same where one material fills a grid of that shape.
  static double block_count(const Triple<Index>& shape);
  /// What so many take of the lead's memory, with their links and clusters.
  static Index likely_bytes(double count, const Kinds& kinds);

  Index size() const { return std::ssize(all_); }
  const Aggregate& operator[](Index number) const { return all_[number]; }
  int kind_of(Index number) const { return kinds_[all_[number].label]; }
  const Kinds& kinds() const { return kinds_; }
  /// The one that a voxel lies in.
  std::optional<Index> find(const Triple<Index>& voxel) const;
  const std::vector<Link>& links() const { return links_; }
  const LabelCounts& label_counts() const { return label_counts_; }

  const Triple<int>& extent() const { return extent_; }
  const Triple<bool>& periodic() const { return periodic_; }
  const Triple<int>& blocks() const { return blocks_; }
  Index squares() const { return Index{blocks_[0]} * blocks_[1]; }
  /// The numbers of a block's aggregates, of which the largest comes first.
  Range in_block(Index block) const { return {firsts_[block], firsts_[block + 1]}; }
  Range in_square(Index square, Index z) const {
    return in_block(z / block_side * squares() + square);
  }
  /// The place of a block's first voxel.
  Triple<int> corner_of(Index block) const;
  /// An aggregate's voxels on one of the grid's faces, as a VoxelSet's section.
  VoxelSet::Word on_face(Index number, int face) const;

  /// Calls `visit(number, x, y)` for each voxel of plane `z` whose aggregate is `wanted`.
  template <class Wanted, class Visit>
  void for_each_voxel(Index z, const Wanted& wanted, const Visit& visit) const {
    for (Index square = 0; square < squares(); ++square) {
      const Triple<int> corner = corner_of(square);
      const Range numbers = in_square(square, z);
      for (Index number = numbers.begin; number < numbers.end; ++number) {
        if (wanted(number)) {
          all_[number].voxels.for_each_in(static_cast<int>(z % block_side), [&](int x, int y) {
            visit(number, corner[0] + x, corner[1] + y);
          });
        }
      }
    }
  }

 private:
  /// `labels` are those of whole layers of blocks, from plane `first` up.
  void add_layers(const Layout& layout, Range planes, const Label* labels);
  void find_links();
  void link_within(Range numbers, std::vector<Link>& links) const;
  void link_upwards(Index block, int axis, std::vector<Link>& links) const;

  Kinds kinds_;
  Triple<int> extent_{};
  Triple<bool> periodic_{};
  Triple<int> blocks_{};
  std::vector<Aggregate> all_;
  std::vector<std::uint32_t> firsts_{0};
  std::vector<Link> links_;
  LabelCounts label_counts_{};
};

/// Sets every plane of a field on the lead, by `paint(z, cells)` on many threads. The cells start
/// as `ground`. Every rank calls it.
template <class T, class Paint>
void paint_from_lead(FieldStore& store, FieldId field, Index plane_cells, T ground,
                     const Paint& paint) {
  write_from_lead(store, field, plane_cells * Index{sizeof(T)}, [&](Range planes, auto data) {
    parallel_for(planes.size(), planes.size() * plane_cells, [&](Index plane) {
      auto* cells = reinterpret_cast<T*>(data.first + plane * data.stride);
      std::fill_n(cells, plane_cells, ground);
      paint(planes.begin + plane, cells);
    });
  });
}

}  // namespace spillway::multigrid
