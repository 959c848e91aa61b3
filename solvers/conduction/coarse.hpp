#pragma once

#include "solvers/conduction/drive.hpp"
#include "solvers/multigrid/clusters.hpp"
#include "solvers/multigrid/network.hpp"

namespace spillway::conduction {

/// One solve, as the aggregates see it. All that it is given must outlive it.
class CoarseProblem {
 public:
  CoarseProblem(const Drive& drive, const multigrid::Aggregates& aggregates,
                multigrid::Clusters clusters)
      : drive_(drive), aggregates_(aggregates), clusters_(std::move(clusters)) {}

  /// Any other aggregate has one potential throughout, and costs no iterations.
  bool carries_flux(Index number) const { return clusters_.reaches(number).crosses(drive_.along); }

  struct Driven {
    multigrid::Network network;
    multigrid::Vector inflows;
  };
  Driven network(const std::vector<double>& conductivities) const;

  /// Sets a field from the aggregates' potentials or, if there are none, from those of open space.
  template <class Real>
  void paint(FieldStore& store, FieldId field, const multigrid::Vector& potentials) const;

 private:
  const Drive& drive_;
  const multigrid::Aggregates& aggregates_;
  multigrid::Clusters clusters_;
};

}  // namespace spillway::conduction
