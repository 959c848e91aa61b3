#pragma once

#include <string>
#include <vector>

#include "kernels/stencil.hpp"

namespace spillway::conduction {

/// Whether the material of each label conducts.
using Conductors = std::array<bool, 256>;

/// How the conducting voxels of some consecutive planes hang together. It keeps only the first and
/// last plane, so a grid of any size is judged as it streams by.
class Connections {
 public:
  /// Of no planes.
  Connections() = default;
  /// Of plane `z`. The watched faces are the two that a path must join.
  Connections(const Edges& edges, const Conductors& conductors, int z, const Label* labels);
  explicit Connections(std::string_view bytes);

  std::string bytes() const;
  bool percolates() const { return percolates_; }

  /// Takes in the planes just above.
  void stack(const Connections& upper);
  /// Joins the last plane to the first.
  void close_ring();

  /// Conducting neighbours in one row, as offsets in their plane.
  struct Run {
    Range cells;
    Index cluster;
  };

 private:
  class Clusters;

  /// Numbers the clusters that the two planes still hold.
  void settle(Clusters& clusters);

  bool has_planes_ = false;
  bool percolates_ = false;
  std::vector<Run> bottom_;
  std::vector<Run> top_;
  std::vector<unsigned> faces_;  ///< The watched ones that each cluster touches.
};

}  // namespace spillway::conduction
