#pragma once

#include "solvers/heat/heat_equation.hpp"
#include "solvers/heat/parts/drives.hpp"
#include "solvers/heat/parts/exchange.hpp"
#include "solvers/heat/parts/substances.hpp"

namespace spillway::heat {

/// What one turn does, whatever the method.
struct PartsTurn {
  Step span;         ///< That the patterns' means are over.
  Index number = 0;  ///< Of that span, among the run's.
  double gain = 0;
  double momentum = 0;
  double weight = 0;  ///< The seconds for which its flows count.
  bool opens = true;  ///< It is the first of its span.
  double blend = 0;   ///< Not 0 in the last turn of a Substep.
};

/// The same, with what drives it.
struct DrivenTurn {
  PartsTurn turn;
  DriveValues drives;
  /// For each of the settings' patterns that moves.
  std::shared_ptr<const std::vector<formula::Cover>> covers;
};

/// The fields and stages of a deck that is not plain. Methods differ in their turns alone.
class Parts : public HeatEquation {
 public:
  void conclude(FieldStore& store) override;

 protected:
  Parts(const DeckValue& deck, Settings settings, ClockAndReceivers timing, double reference,
        std::vector<PropertyCurves> curves);

  virtual DrivenTurn turn_of(Index step, Index turn) const = 0;
  /// With the drives as they were last applied before a step.
  virtual DrivenTurn turn_before(Index step) const = 0;

  /// What the measurements found, in W and J.
  struct Findings {
    Totals temperatures;
    double energy = 0;
    Inflows flows;
    Inflows heats;
    std::array<double, survey_columns> survey{};
    double turnover = 0;
  };

  /// Keeps them for the report too. Throws RunError if a material has passed a limit.
  const Findings& take_readings(const Readings& readings);
  const Findings& findings() const { return findings_; }
  /// The history's columns for the flows, and their values.
  void add_flow_columns();
  void add_flows(std::vector<double>& row) const;

  /// A measurement of the last turn's moves.
  Stage tally_of_moves() { return heat_tally(velocity_.value(), capacities()); }

  std::vector<PropertyCurves> curves_;
  FieldId labels_ = 0;
  /// These make the stages that write a steady solve's Balances.
  std::function<Stage(FieldId temperature, FieldId result)> write_gains_;
  std::function<Stage(FieldId result)> write_sinks_;

 private:
  template <class Real>
  friend class PartsStages;

  FaceValues values_before(int surface, Index step) const override;
  CountedFaces counted_faces() const;
  std::vector<double> capacities() const;
  void add_fields();
  int ledger_width() const { return settings_.perfusion ? ledger_columns : blood_column; }
  /// What the fixed sources give in all, and the magnitude of that, in W.
  std::array<double, 2> fixed_power(const DriveValues& drives) const;

  std::optional<FieldId> areas_;
  std::optional<FieldId> perfusion_;
  std::optional<FieldId> enthalpy_;
  std::optional<FieldId> liquid_fraction_;
  std::optional<FieldId> velocity_;
  std::optional<FieldId> start_;
  std::optional<FieldId> ledger_;
  FieldId survey_ = 0;
  Findings findings_;
};

}  // namespace spillway::heat
