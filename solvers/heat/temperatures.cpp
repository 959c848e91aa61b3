#include "solvers/heat/temperatures.hpp"

#include "solvers/heat/overview.hpp"

namespace spillway::heat {
namespace {

/// The range of the sources and fluxes, whose signs alone mean much.
formula::Interval heating_range(const Settings& settings, double end) {
  const FieldRange source = source_range(settings.sources, end);
  formula::Interval all{source.min, source.max};
  const auto turns_round = [end](const Signal& history) {
    return history.range({.end = end}).low < 0;
  };
  if (turns_round(settings.sources.history) ||
      std::ranges::any_of(settings.sources.own, turns_round, &Sources::Own::history)) {
    all = {-all.most(), all.most()};
  }
  for (const Face& face : settings.faces) {
    all = face.flux ? hull(all, face.flux->range(end)) : all;
  }
  return all;
}

/// The range of each outlet, and of the blood.
std::vector<formula::Interval> surrounding_temperatures(const Settings& settings, double end) {
  std::vector<formula::Interval> all;
  for (const Face& face : settings.faces) {
    if (face.is_outlet()) {
      all.push_back(face.temperature->range(end));
    }
  }
  if (const std::optional<Perfusion>& blood = settings.perfusion) {
    all.push_back({blood->blood_temperature, blood->blood_temperature});
  }
  return all;
}

}  // namespace

formula::Interval starting_temperatures(const Settings& settings) {
  formula::Interval all{HUGE_VAL, -HUGE_VAL};
  for (const int label : settings.solids()) {
    all = hull(all, {settings.starts[label].min, settings.starts[label].max});
  }
  return all;
}

formula::Interval stated_temperatures(const Settings& settings, double end) {
  formula::Interval all = starting_temperatures(settings);
  for (const formula::Interval own : surrounding_temperatures(settings, end)) {
    all = std::isfinite(own.low + own.high) ? hull(all, own) : all;
  }
  return all;
}

bool comes_to_rest(const Settings& settings) {
  const std::vector<formula::Interval> around = surrounding_temperatures(settings, 0);
  return heating_range(settings, 0).most() == 0 &&
         std::ranges::all_of(around, [&](const formula::Interval& own) {
           return hull(own, around.front()).width() == 0;
         });
}

formula::Interval possible_temperatures(const Settings& settings, formula::Interval stated,
                                        double end) {
  const formula::Interval heating = heating_range(settings, end);
  // The stated ones leave out a face whose formula cannot be bounded.
  const auto is_unbounded = [end](const Face& face) {
    return face.is_outlet() && !std::isfinite(face.temperature->range(end).width());
  };
  const bool is_sure = !settings.sources.field.sampled() && !settings.initial.sampled() &&
                       settings.patterns().empty() &&
                       std::ranges::none_of(settings.faces, is_unbounded);
  return {is_sure && heating.low >= 0 ? stated.low : -HUGE_VAL,
          is_sure && heating.high <= 0 ? stated.high : HUGE_VAL};
}

double fastest_heating(const Settings& settings, double end) {
  const FieldRange source = source_range(settings.sources, end);
  double power = std::max(source.max, -source.min) * strongest_history(settings.sources, end);
  for (const Face& face : settings.faces) {
    power += face.flux ? face.flux->range(end).most() / std::ranges::min(settings.grid.spacing) : 0;
  }
  double capacity = HUGE_VAL;
  for (const int label : settings.solids()) {
    capacity = std::min(capacity, settings.materials[label].heat_capacity);
  }
  return power / capacity;
}

double reference_of(const DeckValue& deck, const Settings& settings, double end) {
  double lowest = starting_temperatures(settings).low;
  if (std::ranges::any_of(settings.laws, &MaterialLaws::varies)) {
    const double zero =
        heating_range(settings, end).low < 0 ? settings.absolute_zero.value_or(0) : HUGE_VAL;
    lowest = std::min(stated_temperatures(settings, end).low, zero);
  }
  return deck[reference_key].earlier().value_or(
      static_cast<float>(std::clamp(lowest, -1e30, 1e30)));
}

}  // namespace spillway::heat
