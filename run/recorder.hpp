#pragma once

#include "io/checkpoint/reader.hpp"
#include "io/checkpoint/writer.hpp"
#include "io/output/field_file.hpp"
#include "io/output/output_folder.hpp"
#include "run/background_writer.hpp"
#include "solvers/equation.hpp"

namespace spillway {

/// Where results go.
struct Destination {
  const OutputFolder& folder;
  Provenance provenance;
  Ranks& ranks;
  bool leads = ranks.leads();  ///< For threads that may not call MPI.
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
  /// Of this rank's part of a record.
  virtual Index record_bytes() const = 0;
  virtual Index most_record_bytes() const { return record_bytes(); }
  /// Its own buffers on the host, beside its tables and records.
  virtual Index host_bytes() const { return 0; }
  /// What it writes over the whole run, but for the deck that each of its HDF5 files holds.
  virtual double disk_bytes() const = 0;
  virtual Index hdf5_files() const { return 0; }
  /// Whether it may write a file of this name.
  virtual bool writes(const std::string& /*name*/) const { return false; }

  /// Queues what fills in the part for `planes` of the record at byte `offset`.
  virtual void enqueue(ArrayId field, Range planes, Index offset, KernelQueue& queue) const = 0;

  /// Whether it can record a step that a fused stage keeps on chip. If not, a stage must end there.
  virtual bool sees_within_stages() const { return false; }
  /// Then this stands in for `enqueue`.
  virtual void enqueue_within(const std::function<void(const TapSums&)>& /*launch*/,
                              Range /*planes*/, Index /*offset*/, KernelQueue& /*queue*/) const {}

  virtual void start(const Destination& /*destination*/) {}
  /// Takes each record, all ranks' parts in order, once its pass is over. Throws RunError if the
  /// field is not finite.
  virtual void collect(Instant instant, std::span<const std::byte> record) = 0;
  virtual void finish() {}

  /// Adds to a checkpoint what it recorded before `step`. A resumed run records that step again,
  /// since the last step of one run need not be due in a longer one.
  virtual void save(checkpoint::Writer& /*file*/, Index /*step*/) const {}
  virtual double saved_bytes(Index /*step*/) const { return 0; }
  /// Follows `start` in a resumed run.
  virtual void restore(const checkpoint::Reader& /*file*/) {}
};

template <class T>
std::span<const T> span_of(std::span<const std::byte> record) {
  return {reinterpret_cast<const T*>(record.data()), record.size() / sizeof(T)};
}

[[noreturn]] void report_divergence(const EquationInfo& info, Instant instant);

/// An equation's pass with the recorders' work woven in.
class RecordedPass final : public Program {
 public:
  /// Only the `first` pass of a run records the step that it starts from.
  RecordedPass(Equation& equation, const Workload& workload,
               const std::vector<Recorder*>& recorders, Range steps, bool first);

  /// The most that a pass of so many steps records, with its signals.
  static Index most_bytes(const Workload& workload, const std::vector<Recorder*>& recorders,
                          Index steps);

  Range steps() const { return course_.steps; }
  Pass pass() const { return {this, steps().size(), workload_.stages_for_stops(stops())}; }

  void enqueue(Index number, Range planes, KernelQueue& queue) const override;
  std::span<const std::byte> signals() const override { return program_->signals(); }
  /// Takes a copy of the finished pass's records, for the lead to hand to their recorders in order
  /// of time. The task does not need the pass.
  WritingTask gather(const std::byte* records, Ranks& ranks) const;

 private:
  struct Slot {
    Recorder* recorder;
    Index offset;
  };

  Index stops() const { return std::ssize(course_.stops) - 1; }
  void record_within(Index number, Range owned, KernelQueue& queue) const;
  /// Calls `visit(slot, instant)` in order of time.
  template <class Visit>
  void for_each_slot(const Visit& visit) const;

  const Equation& equation_;
  const Workload& workload_;
  Course course_;
  std::unique_ptr<Program> program_;
  std::vector<std::vector<Slot>> slots_;  ///< By the steps done in this pass.
};

}  // namespace spillway
