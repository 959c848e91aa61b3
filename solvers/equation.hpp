#pragma once

#include <cmath>
#include <utility>

#include "solvers/early_check.hpp"
#include "solvers/overview.hpp"
#include "solvers/scheme/adjoint.hpp"
#include "solvers/scheme/phase.hpp"
#include "solvers/scheme/sound.hpp"
#include "solvers/scheme/statistic.hpp"
#include "solvers/scheme/survey.hpp"

namespace spillway {

class Ranks;
class RuntimeUpdate;
namespace checkpoint {
class Reader;
}

/// The name, among a checkpoint's settings, of the main field's `reference`.
inline constexpr const char* reference_key = "reference";

/// A receiver whose value is no fixed weighting of cells.
struct CellProbe {
  std::vector<Triple<Index>> cells;  ///< Stored cells, on the user's axes.
  /// From the field in those cells at `step`. One thread at a time may call it.
  std::function<double(std::span<const double> values, Index step)> read;
};

/// What pictures show of the model. Each field here is a constant.
struct ModelView {
  std::optional<FieldId> labels;  ///< Positions among the overview's materials.
  std::vector<bool> is_void;      ///< By label. Pictures leave such cells blank.
  /// Shown where there are no labels, as the first of them, through any `medium_value` of all.
  std::vector<FieldId> medium;
  std::function<double(std::span<const double>)> medium_value;
  std::optional<FieldId> source;
  Positions sources;
  bool z_downwards = false;
  /// Outputs state it, so that a deck with the same scan can lay them over that.
  std::optional<ScanBox> scan;

  bool has_medium() const { return labels || !medium.empty(); }
};

/// A run's answer, where that is more than its fields.
struct Answer {
  std::vector<std::string> lines;
  std::string json;
};

/// Fields that are the components of a vector, whose magnitude has a peak.
struct VectorField {
  std::string name;
  std::vector<FieldId> components;
};

/// Numbers that the lead keeps beside the fields, and that a checkpoint needs.
struct SavedValues {
  std::string name;
  std::span<const double> values;
};

/// When a run counts as having blown up, beside a value that is not finite, and what to say then.
struct BlowUpWatch {
  std::vector<FieldId> fields;  ///< Those whose moments are the history's first measurements.
  /// The largest magnitude that they may have at a step.
  std::function<double(Index step)> limit = [](Index) { return HUGE_VAL; };
  std::string advice = "check the size and units of sources and boundary values";
};

/// For an equation that goes through its stages many times in each step. A pass may end after any
/// turn, but only whole steps are recorded.
struct Turns {
  std::function<Index(Index step)> in_step;
  /// If the fields are those of some time within the step after this turn, the seconds since they
  /// last were. Statistics of extremes and doses look at them then too.
  std::function<std::optional<double>(Index step, Index turn)> settles;
  double mean = 1;  ///< In a step, by an estimate.
  Index least = 1;  ///< In any step but the last.
};

/// A deck's physics: its fields, and the stages of its phases. docs/adding-an-equation.md shows how
/// to write one. Stages refer to it, so it cannot move.
class Equation {
 public:
  /// It starts with one phase, which has no stages yet and ends with the clock.
  Equation(const StoredGrid& stored_grid, const Clock& run_clock);
  Equation(const Equation&) = delete;
  Equation& operator=(const Equation&) = delete;
  virtual ~Equation() = default;

  FieldId add_field(FieldSpec field);
  void add_stage(Stage stage) { phases.back().step.push_back(std::move(stage)); }

  const Grid& grid() const { return stored.grid; }
  const std::vector<FieldSpec>& fields() const { return fields_; }
  const FieldLayout& layout_of(FieldId field) const { return layouts_[field]; }
  /// Lists the fields that outputs can have or, if `by_default`, have unless the deck names others.
  std::vector<FieldId> shown_fields(bool by_default) const;

  /// A field's values along one of the user's axes, with no ghosts.
  Axis values_along(FieldId field, int axis) const;

  /// The main field is the first that is shown by default.
  const FieldSpec& main_field() const { return fields_[shown_fields(true).at(0)]; }
  /// Hands over what a field starts from, so that its readers' buffers go once it is loaded.
  std::optional<FieldValues> take_values(FieldId field) {
    return std::exchange(fields_[field].values, std::nullopt);
  }

  /// Throws std::logic_error unless the fields suit an update with those reads and outputs.
  void check_operands(const std::vector<FieldId>& inputs, std::span<const Reach> reads,
                      const std::vector<FieldId>& outputs, int output_count,
                      Index real_bytes) const;

  /// The run calls this once the constants are loaded.
  virtual void examine(FieldStore& /*store*/) {}

  /// The run calls this on every rank once the last step is recorded.
  virtual void conclude(FieldStore& /*store*/) {}

  /// About how many turns through the stages so many steps take.
  Index turns_in(Index steps) const {
    return turns ? std::llround(std::min(turns->mean * static_cast<double>(steps), 1e18)) : steps;
  }

  /// How a field is interpolated to a position. By default that is linear, with the field's
  /// mirrors.
  virtual PointWeights weights_at(FieldId field, const Triple<double>& position) const;
  /// What stands in for that at a receiver, if anything does.
  virtual std::optional<CellProbe> cell_probe(FieldId /*field*/, Index /*receiver*/) const {
    return std::nullopt;
  }

  /// What the phases have learnt beside the fields, as a JSON object or nothing. Checkpoints keep
  /// it, and after each check the lead hands it to the other ranks.
  virtual std::string progress() const { return ""; }
  virtual void restore_progress(const std::string& /*json*/) {}
  /// The same for what is too large for that, and the lead's alone. It is restored second.
  virtual std::vector<SavedValues> saved_values() const { return {}; }
  virtual void restore_values(const checkpoint::Reader& /*file*/) {}
  virtual std::optional<Answer> answer() const { return std::nullopt; }

  const StoredGrid stored;
  const Clock clock;
  std::vector<Phase> phases;
  std::optional<Turns> turns;
  TablePool tables;
  /// Those of its stages' updates that the run must compile.
  std::vector<std::shared_ptr<RuntimeUpdate>> runtime_updates;
  /// With none, the history has the range, mean and rms of each field that is shown by default.
  std::vector<std::string> history_columns;
  std::vector<StatisticSpec> statistics;  ///< Its own, beside the deck's [[statistic]]s.
  std::vector<VectorField> vectors;
  /// If the main field is a temperature, and so has a dose: its value at 0 degrees Celsius.
  std::optional<double> freezing_point;
  std::optional<Sound> sound;
  Receivers receivers;
  /// If the deck has [survey] or [gradient], this equation only describes it, and that makes those
  /// that run.
  std::shared_ptr<const Survey> survey;
  std::optional<Adjoint> adjoint;
  BlowUpWatch blow_up;
  ModelView model;
  Overview overview;
  Index lead_bytes = 0;  ///< About what the lead holds in host memory, beside the fields.
  /// Keys that a resumed run may change, beside those of all decks.
  std::vector<std::string> adjustable_keys;

 private:
  std::vector<FieldSpec> fields_;
  std::vector<FieldLayout> layouts_;
};

/// What an equation is read from.
struct EquationInput {
  const DeckValue& deck;
  Ranks& ranks;
  const EarlyCheck& check_early;
};

}  // namespace spillway
