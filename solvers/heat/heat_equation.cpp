#include "solvers/heat/heat_equation.hpp"

#include "solvers/heat/keys.hpp"
#include "solvers/heat/overview.hpp"
#include "solvers/heat/temperatures.hpp"
#include "solvers/heat/update.hpp"
#include "solvers/label_counts.hpp"
#include "solvers/scheme/stages.hpp"

namespace spillway::heat {
namespace {

/// The equation holds on either scale, so only the deck can say which it is.
std::string temperature_unit(const DeckValue& key) {
  if (!key) {
    return "K or degC";
  }
  return key.choice(section_keys()["temperature_unit"]) == 0 ? "K" : "degC";
}

}  // namespace

HeatEquation::HeatEquation(const DeckValue& deck, Settings settings, ClockAndReceivers timing,
                           double reference)
    : Equation(StoredGrid(settings.grid, settings.periodic()), timing.clock),
      settings_(std::move(settings)),
      reference_(reference) {
  receivers = std::move(timing.receivers);
  receivers.are_probes = true;
  thermometers_.emplace(deck["receivers"], receivers.positions, settings_, clock,
                        [this](int surface, Index step) { return values_before(surface, step); });
  overview = overview_of(settings_, clock);
  temperature_ = add_field({.name = "temperature",
                            .unit = temperature_unit(deck["heat"]["temperature_unit"]),
                            .values = settings_.initial.values(),
                            .reference = reference,
                            .saved_name = "temperature_rise"});
  freezing_point = heat::freezing_point(deck["heat"], starting_temperatures(settings_).middle());
  if (settings_.image) {
    add_materials(*this, *settings_.image);
    for (std::size_t label = 0; label < settings_.materials.size(); ++label) {
      model.is_void.push_back(settings_.is_void(label));
    }
  }
  if (!settings_.sources.field.uniform()) {
    model.source = add_field({.name = "source",
                              .unit = "W/m^3",
                              .lifetime = Lifetime::constant,
                              .shown = Shown::never,
                              .values = settings_.sources.field.values()});
  }
}

void HeatEquation::examine(FieldStore& store) {
  if (model.source) {
    source_sums_ = sums_by_material(*this, store, *model.source);
  } else {
    LabelCounts counts{grid().cells()};
    if (settings_.image) {
      LabelCounter counter(stored.layout);
      store.inspect<Label>(*model.labels, store.owned(), [&](Range planes, const Label* labels) {
        counter.add(planes.size(), labels);
      });
      counts = counter.total(store.ranks());
    }
    const double density = settings_.sources.field.census().mean;
    source_sums_.clear();
    for (const Index cells : std::span(counts).first(settings_.materials.size())) {
      source_sums_.push_back({density, density, density * static_cast<double>(cells), cells});
    }
  }
  cells_of_matter_ = 0;
  for (const int label : settings_.solids()) {
    cells_of_matter_ += source_sums_[label].cells;
  }
}

std::optional<CellProbe> HeatEquation::cell_probe(FieldId field, Index receiver) const {
  return field == temperature_ ? thermometers_->probe(receiver) : std::nullopt;
}

std::optional<Answer> HeatEquation::answer() const {
  return report_ ? std::optional(report_->answer(settings_)) : std::nullopt;
}

Stage HeatEquation::heat_tally(FieldId field, std::vector<double> capacities) {
  for (std::size_t label = 0; label < capacities.size(); ++label) {
    capacities[label] = settings_.is_void(label) ? 0 : capacities[label];
  }
  return with_real(grid().precision, [&]<class Real>(Real) {
    return tally_stage(
        stored, stored.edges(), {field, model.labels},
        [reference = reference_, capacity = tables.add(capacities)](StageCall& call) {
          return Measure<Real>{reference, call.table(capacity)};
        });
  });
}

std::vector<double> HeatEquation::temperature_columns(const Totals& totals) const {
  return {reference_ + totals.min, reference_ + totals.max,
          totals.sums[0] / static_cast<double>(cells_of_matter_)};
}

double HeatEquation::field_power() const {
  double sum = 0;
  for (const int label : settings_.solids()) {
    sum += source_sums_[label].sum;
  }
  return sum * grid().cell_volume();
}

}  // namespace spillway::heat
