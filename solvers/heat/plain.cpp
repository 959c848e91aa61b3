#include "solvers/heat/plain.hpp"

#include "solvers/cells.hpp"
#include "solvers/heat/heat_equation.hpp"
#include "solvers/heat/limits.hpp"
#include "solvers/heat/long_steps.hpp"
#include "solvers/heat/rounding.hpp"
#include "solvers/heat/voids.hpp"
#include "solvers/heat/weights.hpp"
#include "solvers/scheme/fused_step.hpp"
#include "solvers/sections/precision.hpp"

namespace spillway::heat {
namespace {

template <class Real>
class PlainHeat final : public HeatEquation {
 public:
  PlainHeat(const DeckValue& deck, Settings settings, ClockAndReceivers timing, double reference)
      : HeatEquation(deck, std::move(settings), std::move(timing), reference) {
    const auto weights = [this](Index step) {
      return step_weights<Real>(settings_, stored.layout, clock, reference_, step);
    };
    weights(0);  // This refuses a formula that fails from the start.
    const StepValues values = StepValues::of(weights);
    if (!model.labels) {
      add_step_in<Materials::one>(values);
    } else if (settings_.materials.size() <= 2) {
      add_step_in<Materials::two>(values);
    } else {
      add_step_in<Materials::many>(values);
    }
    add_history();
  }

  void conclude(FieldStore& store) override {
    std::array<FaceValues, face_count> faces;
    for (int face = 0; face < face_count; ++face) {
      faces[face] = values_before(face, clock.steps);
    }
    // The history has all that there is to know of one material.
    report_ = {model.labels ? sums_by_material(*this, store, temperature_) : std::vector{latest_},
               reference_, plain_face_flows(*this, store, temperature_, settings_, faces)};
    report_->flows.source =
        field_power() * settings_.sources.history.rate_over(clock.step(last_before(clock.steps)));
  }

 private:
  static Index last_before(Index step) { return std::max<Index>(step - 1, 0); }

  FaceValues values_before(int surface, Index step) const override {
    return settings_.faces[surface].over(clock, last_before(step));
  }

  unsigned watched_faces() const {
    unsigned watched = 0;
    for (int number = 0; number < face_count; ++number) {
      const Face& face = settings_.faces[stored.layout.user_face(number)];
      watched |= (face.temperature || face.flux ? 1U : 0U) << number;
    }
    return watched;
  }

  template <Materials Count>
  void add_step_in(const StepValues& values) {
    model.source ? add_step<Update<Real, Count, true>>(values)
                 : add_step<Update<Real, Count, false>>(values);
  }

  template <class Kind>
  void add_step(const StepValues& values) {
    std::vector<double> conductivities;
    for (const Material& material : settings_.materials) {
      conductivities.push_back(material.conductivity);
    }
    const std::vector<Real> inverses = inverse_capacities<Real>(settings_);
    const auto update = [faces = FaceTable<Real>(conductivities, tables),
                         inverse = tables.add(inverses),
                         pair = std::array{inverses.front(), inverses.back()}](StageCall& call) {
      return WiredStep<Kind>{{Kind{call.step_value<StepWeights<Real>>(),
                                   {faces.in(call), call.table(inverse), pair}}}};
    };
    std::vector fields{temperature_};
    for (const std::optional<FieldId> constant : {model.labels, model.source}) {
      if (constant) {
        fields.push_back(*constant);
      }
    }
    add_wired_step(*this, fields, update, watched_faces(), values);
  }

  void add_history() {
    std::vector<double> capacities(settings_.materials.size());
    std::ranges::transform(settings_.materials, capacities.begin(), &Material::heat_capacity);
    history_columns = {"min", "max", "mean", "energy"};
    phases[0].measurements = {heat_tally(temperature_, capacities)};
    phases[0].row = [this](const Readings& readings) {
      const Totals totals = readings.totals();
      const Index cells = grid().cells();
      latest_ = {totals.min, totals.max, totals.sums[0] - reference_ * static_cast<double>(cells),
                 cells};
      std::vector<double> row = temperature_columns(totals);
      row.push_back(totals.sums[1] * grid().cell_volume());
      return row;
    };
  }

  CellSums latest_;
};

}  // namespace

std::unique_ptr<Equation> plain_equation(const DeckValue& deck, Settings settings) {
  const StepLimits limits = step_limits(settings);
  ClockAndReceivers timing = read_time_and_receivers(deck, settings.grid, limits);
  for (const Signal* signal : settings.signals()) {
    signal->check_resolved(timing.clock);
  }
  check_voids(deck, settings);

  const bool single = settings.grid.precision == Precision::float32;
  const std::optional<double> earlier = deck[reference_key].earlier();
  const double reference = earlier.value_or(single ? float32_reference(settings) : 0);
  const double error = single ? float32_error(settings, timing.clock, reference) : 0;
  const Precision precision = settings.grid.precision =
      settle_precision(deck["grid"]["precision"], settings.grid.precision, error);
  // A stage moves twice the bytes of a step, and steps are fused.
  const double cost_of_stage =
      (settings.image ? 2.5 : 5) * (precision == Precision::float32 ? 2 : 1);
  recommend_long_steps(deck, settings, timing.clock, limits.stable, cost_of_stage);
  auto heat = with_real(precision, [&]<class Real>(Real) -> std::unique_ptr<Equation> {
    return std::make_unique<PlainHeat<Real>>(
        deck, std::move(settings), std::move(timing),
        earlier || precision == Precision::float32 ? reference : 0);
  });
  add_rounding_error(heat->overview, precision, error);
  return heat;
}

}  // namespace spillway::heat
