#pragma once

#include "run/quantity.hpp"
#include "run/recorder.hpp"
#include "run/sinusoid_fit.hpp"

namespace spillway {

/// A running statistic: a stage after each step, which adds a field to fields of its own.
class Statistic final : public Recorder {
 public:
  /// Adds the fields that it keeps to the equation.
  Statistic(Equation& equation, StatisticSpec spec, const Selection& output_cells);

  bool due(Index step) const override { return step >= spec_.first_step; }
  Index most_due(Index steps) const override { return steps; }
  std::span<const RecordStage> stages(int /*phase*/) const override { return records_; }
  bool accumulates() const override { return true; }
  bool follows_substeps() const override {
    return spec_.kind <= StatisticSpec::peak || spec_.kind == StatisticSpec::dose;
  }
  double disk_bytes() const override;
  Index hdf5_files() const override { return 1; }
  bool writes(const std::string& name) const override;

  std::string file() const;
  std::string picture() const;
  /// Returns the bytes of its datasets, or 0 if the run is too short to give them.
  Index result_bytes() const;
  /// What it has found by the run's last step, if it has any `result_bytes`.
  QuantityGroup results(Index last_step) const;
  /// The same as it is drawn, in all the cells that it keeps, which may be more than it writes.
  QuantityGroup drawn(Index last_step) const;
  const StatisticSpec& spec() const { return spec_; }
  /// The sinusoid of one that has a frequency, and the fields that hold its sums.
  SinusoidFit fit(Index last_step) const;
  const std::vector<FieldId>& kept() const { return kept_; }
  /// The size of the field's swing, if it is a peak or has a frequency.
  Quantity amplitude(Index last_step) const;

 private:
  void add_fields(Equation& equation);
  template <class Real>
  std::vector<Stage> make_stages() const;
  Quantity heating(Index last_step) const;

  const Equation& equation_;
  StatisticSpec spec_;
  Selection written_cells_;
  Window window_;
  std::vector<FieldId> kept_;
  std::vector<RecordStage> records_;
};

}  // namespace spillway
