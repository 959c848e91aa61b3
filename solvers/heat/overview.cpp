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
  if (!std::isfinite(cells) || cells == 0) {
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

Overview overview_of(const Settings& settings, const Clock& clock) {
  Overview overview;
  FieldRange conductivity{"conductivity", "W/(m K)", HUGE_VAL, 0};
  FieldRange capacity{"heat_capacity", "J/(m^3 K)", HUGE_VAL, 0};
  double slowest = HUGE_VAL;
  for (std::size_t label = 0; label < settings.materials.size(); ++label) {
    const Material& material = settings.materials[label];
    if (!settings.is_void(label) &&
        (!settings.image || settings.image->materials[label].fraction > 0)) {
      widen(conductivity, material.conductivity);
      widen(capacity, material.heat_capacity);
      slowest = std::min(slowest, material.conductivity / material.heat_capacity);
    }
  }
  overview.fields = {conductivity, capacity, settings.initial.range("initial", "")};
  if (settings.source.key()) {
    overview.fields.push_back(settings.source.range("source", "W/m^3"));
  }
  if (const std::optional<ExpectedError> error = spacing_error(settings, clock, slowest)) {
    overview.errors.push_back(*error);
  }
  return overview;
}

}  // namespace spillway::heat
