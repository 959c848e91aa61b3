#pragma once

#include "io/output/xdmf.hpp"
#include "run/background_writer.hpp"
#include "run/field_writer.hpp"
#include "run/snapshot_times.hpp"

namespace spillway {

/// Writes fields_*.h5, each phase's final file, and their XDMF. A small selection is recorded
/// inside the tiles. A large one is read from the grid itself, so a pass must end at it.
class Snapshots final : public Recorder {
 public:
  Snapshots(const Equation& equation, const Phases& phases, Range owned, const DeckValue& section,
            const OutputSettings& settings);

  bool due(Index step) const override { return in_tiles_ && wanted(step); }
  Index most_due(Index steps) const override;
  std::span<const RecordStage> stages(int /*phase*/) const override { return stages_; }
  double disk_bytes() const override;
  Index hdf5_files() const override { return likely_snapshots() + final_files(); }
  bool writes(const std::string& name) const override;

  /// Every rank calls it.
  void start(const Destination& destination) override { destination_ = &destination; }
  void collect(Instant instant, const Records& records) override;
  void finish() override;
  void restore(const checkpoint::Reader& file) override;
  /// Follows `restore`, on every rank.
  void learn_from_lead(Ranks& ranks) { kept_step_ = ranks.most(kept_step_); }

  const SnapshotTimes& times() const { return times_; }
  /// The fields of a snapshot, which are also those of preview.png.
  const std::vector<Quantity>& quantities() const { return running_.quantities; }

  /// The first step after `step` at which it needs a pass to end.
  Index next_pass_end(Index step) const;
  /// The bytes of a snapshot that is due from the grid at `step`, or 0.
  Index bytes_from_grid(Index step) const;
  /// Writes a snapshot as the grid lies between passes. Every rank writes its own planes.
  void write_from_grid(LoadedGrid& grid, Instant instant);
  /// Returns a snapshot's bytes if it comes from the grid of one rank, as `copy_from_grid` needs,
  /// or 0.
  Index copied_bytes(const Ranks& ranks) const;
  /// Copies a snapshot from the grid, and returns the task that writes it.
  WritingTask copy_from_grid(LoadedGrid& grid, Instant instant);

  Index final_bytes() const { return settings_.final ? bytes_of_group(final_) : 0; }
  void write_final(LoadedGrid& grid, Instant instant);

  /// Whether an earlier run's file has the fields and cells that this run's will.
  bool continues_snapshot(const std::filesystem::path& file) const;
  bool continues_final(const std::filesystem::path& file) const;

 private:
  bool wanted(Index step) const { return times_.includes(step) && step != kept_step_; }
  Index likely_snapshots() const { return times_.count(phases_.likely_steps()); }
  Index final_files() const { return settings_.final ? std::ssize(equation_.phases) : 0; }
  Index bytes_of_group(const QuantityGroup& group) const;
  RecordStage gather_stage(FieldId field, Range owned) const;
  FieldWriter snapshot_writer(Instant instant) const;
  void write_copies(Instant instant, const Copies& copies);
  void add_to_series(const std::string& name, double time);

  const Equation& equation_;
  const Phases& phases_;
  OutputSettings settings_;
  SnapshotTimes times_;
  QuantityGroup final_;
  QuantityGroup running_;  ///< The final fields, less those that a phase's end works out.
  bool in_tiles_ = false;
  std::vector<RecordStage> stages_;
  const Destination* destination_ = nullptr;
  std::vector<SeriesEntry> series_;
  std::size_t entries_listed_ = 0;
  Index kept_step_ = -1;  ///< The last snapshot of the run that this one resumes.
};

}  // namespace spillway
