#pragma once

#include "solvers/conduction/clusters.hpp"
#include "solvers/conduction/settings.hpp"
#include "solvers/scheme/field_store.hpp"

namespace spillway::conduction {

/// What can be said of the voxels without solving. It reads them a few planes at a time and keeps
/// only the clusters that cross from one chunk of planes to the next.
class Sample {
 public:
  Sample() = default;
  /// Reads the loaded labels. Every rank gets the answers for the whole grid. `settings` must
  /// outlive it.
  Sample(const Settings& settings, FieldStore& store, FieldId labels);

  /// By label.
  const std::vector<Index>& counts() const { return counts_; }
  /// Along one of the user's axes that are to be solved.
  bool percolates(int axis) const { return percolates_[axis]; }

  /// Hears of a run of conducting voxels in plane `z`, and the fixed faces that it is joined to.
  using VisitRun = std::function<void(Index z, Range cells, unsigned faces)>;
  /// Calls `work` for consecutive owned planes, with a way to visit their runs on many threads.
  using VisitRuns = std::function<void(Range planes, const VisitRun& visit)>;
  void trace(FieldStore& store, int axis,
             const std::function<void(Range planes, const VisitRuns& runs)>& work);

 private:
  /// Calls `work` with consecutive planes, each a whole number of chunks, and their labels.
  void read(FieldStore& store, const std::function<void(Range, const Label*)>& work) const;
  /// The chunks in such planes.
  std::vector<Stack> chunks(int axis, Range planes, const Label* labels) const;
  void join_ranks(int axis, Ranks& ranks);

  const Settings* settings_ = nullptr;
  FieldId labels_ = 0;
  Index chunk_planes_ = 1;
  std::vector<Index> counts_;
  Triple<bool> percolates_{};
  Triple<Stack> outlines_;  ///< Of this rank's chunks.
};

}  // namespace spillway::conduction
