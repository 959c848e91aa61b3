#pragma once

#include <string>
#include <vector>

#include "kernels/stencil.hpp"

namespace spillway::relaxation {

/// Whether the material of each label conducts.
using Conductors = std::array<bool, 256>;

/// Conducting neighbours in one row, as offsets in their plane.
struct VoxelRun {
  std::uint32_t begin;
  std::uint32_t end;
  Index cluster;
};

/// Clusters of voxels as a union-find forest, with the watched faces that each touches.
class Clusters {
 public:
  Index size() const { return std::ssize(parents_); }
  Index add(unsigned faces);
  unsigned faces(Index cluster) { return faces_[root(cluster)]; }
  void touch(Index cluster, unsigned faces);
  Index root(Index cluster);
  void join(Index first, Index second);
  /// Joins the runs that overlap once the first are moved by `shift` cells.
  void join_overlaps(const std::vector<VoxelRun>& first, Index shift,
                     const std::vector<VoxelRun>& second);

 private:
  std::vector<std::uint8_t> faces_;
  std::vector<Index> parents_;
};

/// All that the planes above and below need to know of some planes: their first and last, with the
/// clusters that those hold numbered from 0.
struct Outline {
  std::vector<VoxelRun> bottom;
  std::vector<VoxelRun> top;
  std::vector<std::uint8_t> faces;
  bool percolates = false;  ///< Some cluster, even a hidden one, touches both watched faces.

  std::string bytes() const;
  static Outline from_bytes(std::string_view bytes);
};

/// Consecutive planes, or outlines of them, with their voxels joined into clusters.
class Stack {
 public:
  /// Adds plane `z` on top, and keeps its runs.
  void add_plane(const Edges& edges, const Conductors& conductors, int z, const Label* labels);
  /// Adds other planes on top, and keeps only how their outline's clusters join.
  void add(Outline upper);
  /// Joins the last plane to the first.
  void close_ring() { clusters_.join_overlaps(top_, 0, bottom_); }

  Outline outline();
  /// Takes in what the clusters of `outline` touch in the rest of the grid.
  void learn(const std::vector<std::uint8_t>& faces);

  /// What the clusters of the outline that was added `part`th touch.
  std::vector<std::uint8_t> faces_of_part(Index part);
  /// Those of the plane that was added so many planes after the first.
  const std::vector<VoxelRun>& runs(Index plane) const { return planes_[plane]; }
  unsigned faces(const VoxelRun& run) { return clusters_.faces(run.cluster); }

 private:
  void put_on_top(std::vector<VoxelRun> bottom, std::vector<VoxelRun> top);

  Clusters clusters_;
  bool empty_ = true;
  bool percolates_ = false;
  std::vector<VoxelRun> bottom_;
  std::vector<VoxelRun> top_;
  std::vector<std::vector<VoxelRun>> planes_;
  std::vector<Range> parts_;  ///< The clusters of each added outline.
};

}  // namespace spillway::relaxation
