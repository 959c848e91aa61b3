#include "solvers/heat/heat.hpp"

#include "solvers/cells.hpp"
#include "solvers/heat/limits.hpp"
#include "solvers/heat/overview.hpp"
#include "solvers/heat/probes.hpp"
#include "solvers/heat/rounding.hpp"
#include "solvers/heat/voids.hpp"
#include "solvers/heat/weights.hpp"
#include "solvers/label_counts.hpp"
#include "solvers/scheme/stages.hpp"
#include "solvers/sections/precision.hpp"

namespace spillway::heat {
namespace {

template <class Real>
class Heat final : public Equation {
 public:
  Heat(const DeckValue& deck, Settings settings, ClockAndReceivers timing, double reference)
      : Equation(StoredGrid(settings.grid, settings.periodic()), timing.clock),
        settings_(std::move(settings)) {
    receivers = std::move(timing.receivers);
    thermometers_.emplace(deck["receivers"], receivers.positions, settings_, clock);
    overview = overview_of(settings_, clock);
    add_fields(reference);
    const auto weights = [this, reference](Index step) {
      return step_weights<Real>(settings_, stored.layout, clock, reference, step);
    };
    weights(0);  // This refuses a formula that fails from the start.
    Stage step = !model.labels                     ? step_in<Materials::one>()
                 : settings_.materials.size() <= 2 ? step_in<Materials::two>()
                                                   : step_in<Materials::many>();
    step.step_values = StepValues::of(weights);
    add_stage(std::move(step));
    add_history(reference);
  }

  void examine(FieldStore& store) override {
    if (settings_.has_void()) {
      LabelCounter counter(stored.layout);
      store.inspect<Label>(*model.labels, store.owned(), [&](Range planes, const Label* labels) {
        counter.add(planes.size(), labels);
      });
      const LabelCounts counts = counter.total(store.ranks());
      for (std::size_t label = 0; label < settings_.materials.size(); ++label) {
        cells_of_matter_ -= settings_.is_void(label) ? counts[label] : 0;
      }
    }
  }

  std::optional<CellProbe> cell_probe(FieldId /*field*/, Index receiver) const override {
    return thermometers_->probe(receiver);
  }

 private:
  void add_fields(double reference) {
    temperature_ = add_field({.name = "temperature",
                              .values = settings_.initial.values(),
                              .reference = reference,
                              .saved_name = "temperature_rise"});
    if (settings_.image) {
      add_materials(*this, *settings_.image);
      for (std::size_t label = 0; label < settings_.materials.size(); ++label) {
        model.is_void.push_back(settings_.is_void(label));
      }
    }
    if (!settings_.source.uniform()) {
      model.source = add_field({.name = "source",
                                .unit = "W/m^3",
                                .lifetime = Lifetime::constant,
                                .shown = Shown::never,
                                .values = settings_.source.values()});
    }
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

  void add_history(double reference) {
    std::vector<double> capacities;
    for (const Material& material : settings_.materials) {
      capacities.push_back(settings_.is_void(capacities.size()) ? 0 : material.heat_capacity);
    }
    history_columns = {"min", "max", "mean", "energy"};
    phases[0].measurements = {
        tally_stage(stored, edges(), {temperature_, model.labels},
                    [reference, capacity = tables.add(capacities)](StageCall& call) {
                      return Measure<Real>{reference, call.table(capacity)};
                    })};
    phases[0].row = [this, reference](const Readings& readings) {
      const Totals totals = readings.totals();
      return std::vector{reference + totals.min, reference + totals.max,
                         totals.sums[0] / static_cast<double>(cells_of_matter_),
                         totals.sums[1] * grid().cell_volume()};
    };
  }

  Settings settings_;
  std::optional<Thermometers> thermometers_;
  FieldId temperature_ = 0;
  Index cells_of_matter_ = grid().cells();
};

}  // namespace

std::unique_ptr<Equation> read_equation(const EquationInput& input) {
  const DeckValue& deck = input.deck;
  Settings settings = read_settings(deck, input.check_early);
  ClockAndReceivers timing = read_time_and_receivers(deck, settings.grid, step_limits(settings));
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
  auto heat = with_real(precision, [&]<class Real>(Real) -> std::unique_ptr<Equation> {
    return std::make_unique<Heat<Real>>(deck, std::move(settings), std::move(timing),
                                        earlier || precision == Precision::float32 ? reference : 0);
  });
  add_rounding_error(heat->overview, precision, error);
  return heat;
}

}  // namespace spillway::heat
