#include "solvers/heat/parts/checks.hpp"

#include <fmt/format.h>

namespace spillway::heat {

void check_surfaces(const DeckValue& deck, const Settings& settings, double end) {
  for (const Face& face : settings.faces) {
    for (const Drive* term : face.terms()) {
      if (term == nullptr) {
        continue;
      }
      const DeckValue& key = term->signal.key();
      const formula::Interval range = term->range(end);
      // The bounds of a formula in t may be too wide, and the run checks its values.
      const bool is_sure = !term->signal.varies() || term->signal.is_table();
      const double least = is_sure ? range.low : range.high;
      const double most = is_sure ? range.high : range.low;
      const bool is_emissivity = term == face.terms().back();
      if (least < 0 && (is_emissivity || (face.film && term == &*face.film))) {
        key.refuse(fmt::format("it falls to {:.6g}; it must be 0 or more throughout", least));
      }
      if (most > 1 && is_emissivity) {
        key.refuse(fmt::format("it reaches {:.6g}; give a fraction from 0 to 1", most));
      }
      if (face.emissivity && term == face.terms().front() && least < *settings.absolute_zero) {
        key.refuse(
            fmt::format("{:.6g} is below absolute zero; check heat.temperature_unit", least));
      }
    }
    if (const double coldest = starting_temperatures(settings).low;
        face.emissivity && coldest < *settings.absolute_zero) {
      deck["heat"]["temperature_unit"].refuse(
          fmt::format("the initial temperature of {:.6g} is below absolute zero in that unit; "
                      "change one of them",
                      coldest));
    }
  }
  if (settings.sources.moving) {
    settings.sources.moving->range(end);  // This refuses what is no number.
  }
}

formula::Interval starting_temperatures(const Settings& settings) {
  formula::Interval all{HUGE_VAL, -HUGE_VAL};
  for (const int label : settings.solids()) {
    all = hull(all, {settings.starts[label].min, settings.starts[label].max});
  }
  return all;
}

formula::Interval stated_temperatures(const Settings& settings, double end) {
  formula::Interval all = starting_temperatures(settings);
  for (const Face& face : settings.faces) {
    if (face.is_outlet()) {
      const formula::Interval own = face.temperature->range(end);
      all = std::isfinite(own.low + own.high) ? hull(all, own) : all;
    }
  }
  return all;
}

double reference_of(const DeckValue& deck, const Settings& settings) {
  const bool varies = std::ranges::any_of(settings.laws, &MaterialLaws::varies);
  const double lowest =
      (varies ? stated_temperatures(settings, 0) : starting_temperatures(settings)).low;
  return deck[reference_key].earlier().value_or(
      static_cast<float>(std::clamp(lowest, -1e30, 1e30)));
}

}  // namespace spillway::heat
