#include "solvers/heat/parts/parts.hpp"

#include "solvers/heat/parts/stages.hpp"

namespace spillway::heat {
namespace {

/// The surfaces, the source and the blood among some sums, on the user's axes.
Inflows inflows_in(std::span<const double> sums, const Layout& layout) {
  Inflows inflows{.source = sums[source_column], .blood = sums[blood_column]};
  for (int surface = 0; surface < surface_count; ++surface) {
    inflows.surfaces[surface < face_count ? layout.user_face(surface) : surface] = sums[surface];
  }
  return inflows;
}

}  // namespace

Parts::Parts(const DeckValue& deck, Settings settings, ClockAndReceivers timing, double reference,
             std::vector<PropertyCurves> curves)
    : HeatEquation(deck, std::move(settings), std::move(timing), reference),
      curves_(std::move(curves)) {
  turns = {[](Index) { return 1; }, [](Index, Index) { return std::nullopt; }};
  add_fields();
  with_real(grid().precision, [&]<class Real>(Real) { PartsStages<Real>::add_to(*this); });
  phases[0].measurements.push_back(heat_tally(temperature_, capacities()));
  if (enthalpy_) {
    phases[0].measurements.push_back(heat_tally(*enthalpy_, capacities()));
  }
}

std::vector<double> Parts::capacities() const {
  std::vector<double> found(curves_.size());
  std::ranges::transform(curves_, found.begin(), &PropertyCurves::capacity);
  return found;
}

CountedFaces Parts::counted_faces() const {
  const std::size_t count = settings_.materials.size();
  CountedFaces counted{std::vector(count * count, CountedFaces::none)};
  for (std::size_t own = 0; own < count; ++own) {
    counted.is_void.push_back(settings_.is_void(own));
    for (std::size_t other = 0; other < count && !settings_.is_void(own); ++other) {
      if (settings_.contact(own, other) > 0) {
        counted.kinds[own * count + other] = CountedFaces::contact;
      } else if (settings_.is_void(other) && settings_.faces[exposed_surface].drives()) {
        counted.kinds[own * count + other] = CountedFaces::exposed;
      }
    }
  }
  return counted;
}

void Parts::add_fields() {
  const Layout& layout = stored.layout;
  const auto hidden = [this](const char* name, Lifetime lifetime,
                             std::optional<FieldValues> values = {}) {
    return add_field(
        {.name = name, .lifetime = lifetime, .shown = Shown::never, .values = std::move(values)});
  };
  const auto row_sums = [&](const char* name, Lifetime lifetime, int columns) {
    return add_field({.name = name,
                      .lifetime = lifetime,
                      .element = Element::float64,
                      .window = Window{Range{0, columns}, {0, layout.ny}, layout.planes()}});
  };
  labels_ =
      model.labels
          ? *model.labels
          : add_field(
                {.name = "material", .lifetime = Lifetime::constant, .element = Element::label});
  if (CountedFaces counted = counted_faces();
      std::ranges::max(counted.kinds) != CountedFaces::none) {
    const FieldValues labels = settings_.image->labels.values();
    areas_ = add_field(
        {.name = "area",
         .lifetime = Lifetime::constant,
         .element = Element::label,
         .values = FieldValues{labels.key, surface_areas(labels.volume, grid(), stored.periodic,
                                                         std::move(counted))}});
  }
  if (settings_.perfusion && settings_.perfusion->field) {
    perfusion_ = hidden("perfusion", Lifetime::constant, settings_.perfusion->field->values());
  }
  if (std::ranges::any_of(curves_, &MaterialLaws::varies, &PropertyCurves::laws)) {
    enthalpy_ = hidden("enthalpy", Lifetime::state,
                       starting_values(settings_, curves_, &PropertyCurves::enthalpy_of));
  }
  if (std::ranges::any_of(settings_.laws,
                          [](const MaterialLaws& laws) { return laws.melting.has_value(); })) {
    liquid_fraction_ = add_field(
        {.name = "liquid_fraction",
         .unit = "1",
         .shown = Shown::on_request,
         .values = starting_values(settings_, curves_, &PropertyCurves::liquid_fraction_of)});
  }
  if (settings_.method == Method::rkl) {
    velocity_ = hidden("velocity", Lifetime::carried);
    start_ = hidden("start", Lifetime::carried);
  }
  if (settings_.method == Method::steady) {
    velocity_ = hidden("velocity", Lifetime::state);
  } else {
    ledger_ = row_sums("ledger", Lifetime::state, ledger_width());
  }
  survey_ = row_sums("survey", Lifetime::carried, survey_columns);
}

FaceValues Parts::values_before(int surface, Index step) const {
  return turn_before(step).drives.surfaces[surface];
}

std::array<double, 2> Parts::fixed_power(const DriveValues& drives) const {
  std::array<double, 2> power{};
  for (std::size_t label = 0; label < source_sums_.size(); ++label) {
    const CellSums& field = source_sums_[label];
    if (field.cells > 0 && !settings_.is_void(label)) {
      const auto cells = static_cast<double>(field.cells);
      const double own = drives.field * field.sum + drives.own[label] * cells;
      // Sources and sinks that cancel still move heat.
      const double cancelled =
          std::max(std::min(field.max, -field.min), 0.0) * std::abs(drives.field) * cells / 2;
      power = {power[0] + own * grid().cell_volume(),
               power[1] + std::max(std::abs(own), cancelled) * grid().cell_volume()};
    }
  }
  return power;
}

const Parts::Findings& Parts::take_readings(const Readings& readings) {
  const Totals heat = readings.totals(enthalpy_ ? 2 : 1);
  for (const int side : {0, 1}) {
    const double mark = (side == 0 ? -heat.min : heat.max) / strayed;
    if (enthalpy_ && mark > 0.5 && mark < static_cast<double>(curves_.size()) + 0.5) {
      const int label = static_cast<int>(std::lround(mark)) - 1;
      throw RunError(stray_message(settings_, curves_[label], label, side));
    }
  }
  std::array<double, survey_columns + ledger_columns> sums{};
  const std::size_t columns = survey_columns + (ledger_ ? ledger_width() : 0);
  const std::span planes = span_of<double>(readings.records[0]);
  for (std::size_t i = 0; i < planes.size(); ++i) {
    sums[i % columns] += planes[i] * grid().cell_volume();
  }
  const std::span ledger = std::span(sums).last(ledger_columns);
  findings_ = {readings.totals(1),
               heat.sums[1] * grid().cell_volume(),
               inflows_in(sums, stored.layout),
               inflows_in(ledger, stored.layout),
               {},
               ledger[turnover_column]};
  std::copy_n(sums.begin(), survey_columns, findings_.survey.begin());
  findings_.flows.source += fixed_power(turn_before(readings.steps_done).drives)[0];
  return findings_;
}

void Parts::add_flow_columns() {
  history_columns.emplace_back("source_flow");
  if (settings_.perfusion) {
    history_columns.emplace_back("perfusion_flow");
  }
  for (int surface = 0; surface < surface_count; ++surface) {
    if (settings_.faces[surface].drives()) {
      history_columns.push_back(std::string(surface_name(surface)) + "_flow");
    }
  }
}

void Parts::add_flows(std::vector<double>& row) const {
  row.push_back(findings_.flows.source);
  if (settings_.perfusion) {
    row.push_back(findings_.flows.blood);
  }
  for (int surface = 0; surface < surface_count; ++surface) {
    if (settings_.faces[surface].drives()) {
      row.push_back(findings_.flows.surfaces[surface]);
    }
  }
}

void Parts::conclude(FieldStore& store) {
  Report report{sums_by_material(*this, store, temperature_), reference_, findings_.flows};
  const std::vector<int> solids = settings_.solids();
  for (const int label : solids) {
    for (const double extreme : {report.temperatures[label].min, report.temperatures[label].max}) {
      if (const std::optional<int> side = side_beyond(curves_[label], reference_ + extreme)) {
        throw RunError(stray_message(settings_, curves_[label], label, *side));
      }
    }
  }
  if (liquid_fraction_) {
    report.liquid = sums_by_material(*this, store, *liquid_fraction_);
  }
  if (settings_.faces[exposed_surface].drives()) {
    report.exposed_area = findings_.survey[area_column];
    const std::span flows = std::span(findings_.survey).subspan(first_solid_column);
    report.exposed_flows.assign(
        flows.begin(), flows.begin() + (solids.size() <= flows.size() ? std::ssize(solids) : 0));
  }
  report_ = std::move(report);
}

}  // namespace spillway::heat
