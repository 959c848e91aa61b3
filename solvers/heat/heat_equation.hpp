#pragma once

#include "solvers/heat/probes.hpp"
#include "solvers/heat/report.hpp"

namespace spillway::heat {

/// What every way of solving a heat deck has: the temperature, its probes and its report.
class HeatEquation : public Equation {
 public:
  void examine(FieldStore& store) override;
  std::optional<CellProbe> cell_probe(FieldId field, Index receiver) const override;
  std::optional<Answer> answer() const override;

 protected:
  /// Cells hold their difference from `reference`.
  HeatEquation(const DeckValue& deck, Settings settings, ClockAndReceivers timing,
               double reference);

  /// A surface's signals, as they were last applied before a step.
  virtual FaceValues values_before(int surface, Index step) const = 0;

  /// A measurement of a field's range and sum over the matter, and of its sum times `capacities`.
  Stage heat_tally(FieldId field, std::vector<double> capacities);
  /// The history's min, max and mean, from that of the temperature.
  std::vector<double> temperature_columns(const Totals& totals) const;
  /// The sum of the source field over the matter, in W.
  double field_power() const;

  Settings settings_;
  double reference_;
  FieldId temperature_ = 0;
  std::vector<CellSums> source_sums_;  ///< Of the source field, by label; they count the cells too.
  std::optional<Report> report_;

 private:
  std::optional<Thermometers> thermometers_;
  Index cells_of_matter_ = 0;
};

}  // namespace spillway::heat
