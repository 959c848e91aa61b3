#include "solvers/heat/parts/checks.hpp"

#include <fmt/format.h>

#include "solvers/heat/temperatures.hpp"

namespace spillway::heat {
namespace {

/// Values that a drive does take. The bounds of a formula in t may be too wide to refuse it by.
formula::Interval sampled_range(const Drive& drive, double end) {
  constexpr int samples = 1000;
  if (!drive.signal.varies() || drive.signal.is_table()) {
    return drive.range(end);
  }
  const formula::Interval shape =
      drive.pattern ? drive.pattern->sampled_range(end) : formula::Interval{1, 1};
  formula::Interval all{HUGE_VAL, -HUGE_VAL};
  for (int i = 0; i < samples; ++i) {
    if (const std::optional<double> factor = drive.signal.finite_at(end * (i + 0.5) / samples)) {
      const auto [low, high] = std::minmax({*factor * shape.low, *factor * shape.high});
      all = hull(all, {low, high});
    }
  }
  return all;
}

}  // namespace

void check_surfaces(const DeckValue& deck, const Settings& settings, double end) {
  for (const Face& face : settings.faces) {
    for (const Drive* term : face.terms()) {
      if (term == nullptr) {
        continue;
      }
      const DeckValue& key = term->signal.key();
      const auto [least, most] = sampled_range(*term, end);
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

}  // namespace spillway::heat
