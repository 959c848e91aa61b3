#pragma once

#include "engine/ranks.hpp"
#include "io/checkpoint/reader.hpp"
#include "io/checkpoint/writer.hpp"
#include "io/output/field_file.hpp"
#include "io/output/output_folder.hpp"
#include "solvers/equation.hpp"

namespace spillway {

/// Where results go.
struct Destination {
  const OutputFolder& folder;
  Provenance provenance;
  Ranks& ranks;
  bool leads = ranks.leads();  ///< For threads that may not call MPI.
};

/// A stage that runs between steps, on a rank's own planes.
struct RecordStage {
  Stage stage;
  Index bytes = 0;  ///< Of this rank's part of the record.
  /// If the record is such sums, it can be taken of a step that a fused stage keeps on chip.
  std::function<TapSums(StageCall&)> sums;
};

/// Something that is measured inside the tiles as steps go by, so that it never ends a pass.
/// Each rank records its own planes. Only the lead starts, collects, saves and finishes.
class Recorder {
 public:
  virtual ~Recorder() = default;

  /// Whether it records the grid as it is at `step`.
  virtual bool due(Index step) const = 0;
  /// The most steps that are due among so many in a row.
  virtual Index most_due(Index steps) const = 0;
  /// What makes a record in the phase of that number.
  virtual std::span<const RecordStage> stages(int phase) const = 0;
  /// Whether all those stages have `sums`. If not, a fused stage must end where it is due.
  virtual bool sees_within_stages() const { return false; }
  bool cuts(const Stage& fused) const { return !sees_within_stages() || !fused.sum_within; }
  /// Whether its stages add to fields that checkpoints keep. A resumed run then skips its first
  /// step, which every other recorder records again.
  virtual bool accumulates() const { return false; }
  /// Whether it also looks at the times within a step that the fields pass through.
  virtual bool follows_substeps() const { return false; }

  /// Its own buffers on the host, beside its tables and records.
  virtual Index host_bytes() const { return 0; }
  /// What it writes over the whole run, but for the deck that each of its HDF5 files holds.
  virtual double disk_bytes() const = 0;
  virtual Index hdf5_files() const { return 0; }
  /// Whether it may write a file of this name.
  virtual bool writes(const std::string& /*name*/) const { return false; }

  virtual void start(const Destination& /*destination*/) {}
  /// Takes what its stages recorded, once their pass is over. Throws RunError if a field is not
  /// finite.
  virtual void collect(Instant /*instant*/, const Records& /*records*/) {}
  virtual void finish() {}

  /// Adds to a checkpoint what it recorded before `step`. A resumed run records that step again,
  /// since the last step of one run need not be due in a longer one.
  virtual void save(checkpoint::Writer& /*file*/, Index /*step*/) const {}
  virtual double saved_bytes(Index /*step*/) const { return 0; }
  /// Follows `start` in a resumed run.
  virtual void restore(const checkpoint::Reader& /*file*/) {}
};

}  // namespace spillway
