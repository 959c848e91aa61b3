#pragma once

#include "solvers/multigrid/aggregates.hpp"

namespace spillway::multigrid {

/// What the cluster that an aggregate lies in is joined to.
struct Reaches {
  std::uint8_t faces = 0;   ///< A bit for each stored face that it touches, periodic ones aside.
  std::uint8_t rounds = 0;  ///< A bit for each periodic axis along which it goes on without end.
  bool barrier = false;     ///< Whether it touches the barrier.

  bool is_closed() const { return faces == 0 && rounds == 0 && !barrier; }
  bool crosses(int axis) const {
    return (faces >> (2 * axis) & 3) == 3 || (rounds >> axis & 1) != 0;
  }
};

/// Aggregates that share faces, one after another.
class Clusters {
 public:
  /// Links wrap round the `periodic` axes alone. Aggregates of the kind `barrier` join nothing, and
  /// reach nothing.
  Clusters(const Aggregates& aggregates, const Triple<bool>& periodic, int barrier = no_kind);

  /// The number of the first aggregate in its cluster.
  Index first_of(Index aggregate) const { return firsts_[aggregate]; }
  const Reaches& reaches(Index aggregate) const { return reaches_[firsts_[aggregate]]; }

 private:
  void join_round(const std::vector<Link>& wrapping);

  std::vector<std::uint32_t> firsts_;
  std::vector<Reaches> reaches_;
};

}  // namespace spillway::multigrid
