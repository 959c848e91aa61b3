#pragma once

#include "engine/kernel_queue.hpp"
#include "solvers/wave/inject.hpp"
#include "solvers/wave/sources.hpp"

namespace spillway::wave {

/// The sources, spread over the nodes around them.
class Injection {
 public:
  /// Adds its tables and signals to `workload`. Throws InputError if they would be too large.
  Injection(const Sources& sources, const Domain& domain, Workload& workload);

  /// A pass's signals: [step][point].
  static std::vector<double> amplitudes(const Sources& sources, double dt, Range steps);

  /// `step` counts from the start of the pass.
  template <class Real>
  void enqueue(Index step, Range planes, ArrayId medium, ArrayId result, KernelQueue& queue) const {
    const Range here{nodes_below(planes.begin), nodes_below(planes.end)};
    if (!here.empty()) {
      queue.launch(Inject<Real>{queue.table(nodes_) + here.begin, here.size(), queue.table(terms_),
                                queue.signals<double>({step * points_, (step + 1) * points_}),
                                queue.read<Real>(medium, planes),
                                queue.write<Real>(result, planes)});
    }
  }

 private:
  Index nodes_below(Index z) const {
    return std::lower_bound(node_planes_.begin(), node_planes_.end(), z) - node_planes_.begin();
  }

  Index points_;
  std::vector<int> node_planes_;  ///< Ascending.
  Table<SourceNode> nodes_;
  Table<SourceTerm> terms_;
};

}  // namespace spillway::wave
