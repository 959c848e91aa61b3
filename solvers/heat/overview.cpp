#include "solvers/heat/overview.hpp"

#include <fmt/format.h>

namespace spillway::heat {
namespace {

/// For heat that has had the whole run to spread from a sudden change at a face.
std::optional<ExpectedError> spacing_error(const Settings& settings, const Clock& clock,
                                           double diffusivity) {
  constexpr double against_erfc = 0.01;  // The scheme's error, times the cells spread over squared.
  double cells = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    if (settings.grid.spans(axis)) {
      cells = std::min(cells, std::sqrt(diffusivity * clock.end) / settings.grid.spacing[axis]);
    }
  }
  if (!std::isfinite(cells) || cells == 0 || clock.counts_iterations) {
    return std::nullopt;
  }
  return ExpectedError{
      "space", std::min(against_erfc / (cells * cells), 1.0),
      fmt::format("of a sudden change, which spreads over {:.3g} cells by the end", cells)};
}

void widen(FieldRange& range, double value) {
  range.min = std::min(range.min, value);
  range.max = std::max(range.max, value);
}

}  // namespace

FieldRange source_range(const Sources& sources, double end) {
  FieldRange range = sources.field.range("source", "W/m^3");
  if (sources.field_factor) {
    const formula::Interval factor = sources.field_factor->range({.end = end});
    std::tie(range.min, range.max) = std::minmax({range.min * factor.low, range.min * factor.high,
                                                  range.max * factor.low, range.max * factor.high});
  }
  const formula::Interval shared{range.min, range.max};
  const auto add = [&](formula::Interval more) {
    widen(range, shared.low + more.low);
    widen(range, shared.high + more.high);
  };
  if (sources.moving) {
    add(sources.moving->range(end));
    range.sampled = true;
  }
  for (const Sources::Own& own : sources.own) {
    add(own.density.range({.end = end}));
  }
  return range;
}

double strongest_history(const Sources& sources, double end) {
  double most = sources.history.range({.end = end}).most();
  for (const Sources::Own& own : sources.own) {
    most = std::max(most, own.history.range({.end = end}).most());
  }
  return most;
}

Overview overview_of(const Settings& settings, const Clock& clock) {
  Overview overview;
  FieldRange conductivity{"conductivity", "W/(m K)", HUGE_VAL, 0};
  FieldRange capacity{"heat_capacity", "J/(m^3 K)", HUGE_VAL, 0};
  double slowest = HUGE_VAL;
  for (const int label : settings.solids()) {
    const Material& material = settings.materials[label];
    for (const Property& along : settings.laws[label].conductivity) {
      widen(conductivity, along.varies() ? material.conductivity : along.at(0));
    }
    widen(capacity, material.heat_capacity);
    slowest = std::min(slowest, material.conductivity / material.heat_capacity);
  }
  overview.fields = {conductivity};
  if (!clock.counts_iterations) {
    overview.fields.insert(overview.fields.end(),
                           {capacity, settings.initial.range("initial", "")});
  }
  if (const Sources& sources = settings.sources; sources.field.key() || !sources.own.empty()) {
    overview.fields.push_back(source_range(sources, clock.counts_iterations ? 0 : clock.end));
  }
  if (const std::optional<ExpectedError> error = spacing_error(settings, clock, slowest)) {
    overview.errors.push_back(*error);
  }
  return overview;
}

}  // namespace spillway::heat
