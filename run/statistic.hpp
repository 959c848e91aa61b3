#pragma once

#include "run/quantity.hpp"
#include "run/recorder.hpp"

namespace spillway {

/// A running statistic: a stage after each step, which adds a field to fields of its own.
class Statistic final : public Recorder {
 public:
  /// Adds the fields that it keeps to the equation.
  Statistic(Equation& equation, StatisticSpec spec, const Selection& output_cells);

  bool due(Index step) const override { return step >= spec_.first_step; }
  Index most_due(Index steps) const override { return steps; }
  std::span<const RecordStage> stages(int /*phase*/) const override { return {&record_, 1}; }
  bool accumulates() const override { return true; }
  bool keeps_extremes() const override { return spec_.kind <= StatisticSpec::peak; }
  double disk_bytes() const override;
  Index hdf5_files() const override { return 1; }
  bool writes(const std::string& name) const override;

  std::string file() const;
  std::string picture() const;
  /// Returns the bytes of its datasets, or 0 if the run is too short to give them.
  Index result_bytes() const;
  /// What it has found by the run's last step, if it has any `result_bytes`.
  QuantityGroup results(Index last_step) const;
  /// The cells that it keeps, which may be more than it writes.
  const Selection& cells() const { return spec_.cells; }

 private:
  void add_fields(Equation& equation);
  template <class Real>
  Stage stage() const;

  const Equation& equation_;
  StatisticSpec spec_;
  Selection written_cells_;
  Window window_;
  std::vector<FieldId> kept_;
  RecordStage record_;
};

}  // namespace spillway
