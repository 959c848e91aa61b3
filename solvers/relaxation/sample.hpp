#pragma once

#include <map>

#include "solvers/relaxation/clusters.hpp"
#include "solvers/scheme/field_store.hpp"

namespace spillway::relaxation {

/// What can be said of the voxels without solving. It reads them a few planes at a time and keeps
/// only the clusters that cross from one chunk of planes to the next.
class Sample {
 public:
  Sample() = default;
  /// Reads the loaded labels. Every rank gets the answers for the whole grid. Each of the
  /// `solves` has a number from 0 to 2, and watches the faces that clusters may be joined to.
  Sample(std::map<int, Edges> solves, const std::vector<double>& conductivities, FieldStore& store,
         FieldId labels);

  /// By label.
  const std::vector<Index>& counts() const { return counts_; }
  /// Whether some cluster joins two of a solve's faces.
  bool percolates(int solve) const { return percolates_[solve]; }

  /// Hears of a run of conducting voxels in plane `z`, and the watched faces that it is joined to.
  using VisitRun = std::function<void(Index z, Range cells, unsigned faces)>;
  /// Calls `work` for consecutive owned planes, with a way to visit their runs on many threads.
  using VisitRuns = std::function<void(Range planes, const VisitRun& visit)>;
  void trace(FieldStore& store, int solve,
             const std::function<void(Range planes, const VisitRuns& runs)>& work);

 private:
  /// Calls `work` with consecutive planes, each a whole number of chunks, and their labels.
  void read(FieldStore& store, const std::function<void(Range, const Label*)>& work) const;
  /// The chunks in such planes.
  std::vector<Stack> chunks(int solve, Range planes, const Label* labels) const;
  void join_ranks(int solve, Ranks& ranks);

  std::map<int, Edges> solves_;
  Layout layout_;
  Conductors conductors_{};
  FieldId labels_ = 0;
  Index chunk_planes_ = 1;
  std::vector<Index> counts_;
  Triple<bool> percolates_{};
  Triple<Stack> outlines_;  ///< Of this rank's chunks.
};

}  // namespace spillway::relaxation
