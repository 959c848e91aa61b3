#include "solvers/heat/plain.hpp"

#include "solvers/cells.hpp"
#include "solvers/heat/heat_equation.hpp"
#include "solvers/heat/limits.hpp"
#include "solvers/heat/long_steps.hpp"
#include "solvers/heat/rounding.hpp"
#include "solvers/heat/voids.hpp"
#include "solvers/heat/weights.hpp"
#include "solvers/scheme/stages.hpp"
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
    Stage step = !model.labels                     ? step_in<Materials::one>()
                 : settings_.materials.size() <= 2 ? step_in<Materials::two>()
                                                   : step_in<Materials::many>();
    step.step_values = StepValues::of(weights);
    add_stage(std::move(step));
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

  Edges edges() const {
    unsigned watched = 0;
    for (int number = 0; number < face_count; ++number) {
      const Face& face = settings_.faces[stored.layout.user_face(number)];
      watched |= (face.temperature || face.flux ? 1U : 0U) << number;
    }
    return stored.edges(watched);
  }

  template <Materials Count>
  Stage step_in() {
    return model.source ? step_with<Update<Real, Count, true>>()
                        : step_with<Update<Real, Count, false>>();
  }

  template <class Kind>
  Stage step_with() {
    std::vector<double> conductivities;
    for (const Material& material : settings_.materials) {
      conductivities.push_back(material.conductivity);
    }
    const std::vector<Real> inverses = inverse_capacities<Real>(settings_);
    const auto update = [faces = FaceTable<Real>(conductivities, tables),
                         inverse = tables.add(inverses),
                         pair = std::array{inverses.front(), inverses.back()}](StageCall& call) {
      return Kind{call.step_value<StepWeights<Real>>(),
                  {faces.in(call), call.table(inverse), pair}};
    };
    if constexpr (Fusable<Kind>) {
      return fusable_stage(edges(), temperature_, update);
    } else {
      const auto inputs = model.source ? std::vector{*model.source} : std::vector<FieldId>{};
      return sweep_stage(edges(), {temperature_, model.labels, inputs}, temperature_, update);
    }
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
  // A stage moves twice the bytes of a step, and steps of one material are fused.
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
