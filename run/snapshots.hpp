#pragma once

#include "io/output/xdmf.hpp"
#include "run/recorder.hpp"
#include "solvers/sections/output_section.hpp"

namespace spillway {

/// Writes fields_*.h5, final.h5, peak.h5 and their XDMF. A small selection is recorded inside the
/// tiles. A large one is read from the grid itself, so a pass must end at it.
class Snapshots final : public Recorder {
 public:
  Snapshots(Equation& equation, Range owned, const OutputSettings& settings);

  bool due(Index step) const override { return in_tiles_ && wanted(step); }
  Index most_due(Index steps) const override;
  Index record_bytes() const override { return in_tiles_ ? own_.size() * plane_bytes() : 0; }
  double disk_bytes() const override;
  Index hdf5_files() const override { return likely_snapshots() + std::ssize(final_names()); }
  bool writes(const std::string& name) const override;
  void enqueue(ArrayId field, Range planes, Index offset, KernelQueue& queue) const override;
  /// On every rank.
  void start(const Destination& destination) override { destination_ = &destination; }
  void collect(Instant instant, std::span<const std::byte> record) override;
  void finish() override;
  void restore(const checkpoint::Reader& file) override;

  /// Follows `restore`, on every rank.
  void learn_from_lead(Ranks& ranks) { kept_step_ = ranks.most(kept_step_); }
  /// The first step after `step` at which a pass must end.
  Index next_pass_end(Index step) const;
  /// Writes what is due from the grid as it lies between passes. Every rank writes its own planes.
  void write_from_grid(Engine& engine, Instant instant);
  /// Of a snapshot that suits `copy_from_grid`, or 0: it must be small, and on one rank.
  Index copied_bytes(const Ranks& ranks) const;
  /// The same as `write_from_grid` before the last step, but only as far as taking a copy.
  WritingTask copy_from_grid(Engine& engine, Instant instant);
  /// How much is due from the grid.
  Index bytes_from_grid(Index step) const;
  /// The part of it that is due at the end.
  void write_final(Engine& engine, Instant instant);
  /// Whether an earlier run's snapshot has the cells that this run's will.
  bool continues(const std::filesystem::path& snapshot) const {
    return holds_cells(snapshot, info_.field, selected_);
  }

 private:
  bool wanted(Index step) const {
    return settings_.every && step % *settings_.every == 0 && step != kept_step_;
  }
  Index likely_snapshots() const;
  /// Of the HDF5 files that are written at the ends.
  std::vector<std::string> final_names() const;
  Index field_bytes() const;
  Index plane_bytes() const { return field_bytes() / stored_[2].count; }
  Index final_bytes() const;
  template <class Real>
  void write_alone(Instant instant, std::span<Real> values);
  void write_file(Engine& engine, const std::vector<DerivedField>& fields, const std::string& name,
                  Instant instant) const;
  /// Gives a file an XDMF file of its own.
  void describe_alone(const std::vector<DerivedField>& fields, const std::string& name,
                      Instant instant) const;
  void add_to_series(const std::string& name, double time);

  Equation& equation_;
  const EquationInfo& info_;
  OutputSettings settings_;
  Grid selected_;
  Selection stored_;
  Range own_;  ///< Positions along `stored_[2]`.
  bool in_tiles_;
  const Destination* destination_ = nullptr;
  std::vector<SeriesEntry> series_;
  std::size_t entries_listed_ = 0;
  Index kept_step_ = -1;  ///< The last snapshot of the run that this one resumes.
};

}  // namespace spillway
