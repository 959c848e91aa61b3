#pragma once

#include "solvers/multigrid/network.hpp"

namespace spillway::multigrid {

/// Finds a network's potentials by algebraic multigrid, in which conjugate gradients accelerate
/// every level. It gives the same bits on any number of threads.
class NetworkSolver {
 public:
  /// It grounds the network.
  explicit NetworkSolver(Network network);

  /// The potentials at which those inflows leave the nodes. Their error holds about the part
  /// `tolerance` of their power. They last until the next call.
  const Vector& solve(const Vector& inflows, double tolerance);

 private:
  struct Level {
    explicit Level(Network own);

    Network network;
    Vector inverse_totals;
    std::vector<std::int32_t> groups;
    Members members{{}, 0};
    bool is_cheap = true;  ///< It is so much smaller than the level above that it may iterate.

    Vector residual;
    Vector solution;
    Vector rough;
    Vector proposal;
    Vector direction;
    Vector outflows;  ///< Of the direction.
  };

  void eliminate_last();
  void solve_last(Level& level) const;
  /// Turns a level's residual into its solution.
  void iterate(std::size_t number, int most, double tolerance);
  /// Makes a proposal for its residual.
  void propose(std::size_t number);

  std::vector<Level> levels_;
  std::vector<Vector> eliminated_;  ///< The last level's conductances, with totals on the diagonal.
};

}  // namespace spillway::multigrid
