#include "solvers/heat/parts/stable_range.hpp"

#include <fmt/format.h>

#include "solvers/heat/overview.hpp"
#include "solvers/heat/temperatures.hpp"

namespace spillway::heat {
namespace {

double farthest(formula::Interval range, double sign) {
  return std::max({sign * range.low, sign * range.high, 0.0});
}

}  // namespace

double rough_end(const DeckValue& time, const Settings& settings) {
  if (time["end"]) {
    return time["end"].non_negative();
  }
  const double dt = time["dt"] ? time["dt"].positive() : step_limits(settings).automatic;
  return std::isfinite(dt) ? dt * static_cast<double>(time["steps"].integer(0, max_steps)) : 0;
}

StableRange::StableRange(const DeckValue& deck, const Settings& settings,
                         std::vector<PropertyCurves>& curves)
    : deck_(deck),
      settings_(settings),
      curves_(curves),
      end_(rough_end(deck["time"], settings)),
      stated_(stated_temperatures(settings, end_)) {
  if (const DeckValue key = deck["heat"]["temperature_range"]) {
    const std::vector<DeckValue> ends = key.list(2, "[lowest, highest]");
    if (ends[0].number() > ends[1].number()) {
      key.refuse("the range is backwards; write [lowest, highest]");
    }
    stated_ = hull(starting_temperatures(settings), {ends[0].number(), ends[1].number()});
  }
}

StepLimits StableRange::limits_in(formula::Interval temperatures) const {
  std::vector<WorstMaterial> worst(curves_.size());
  std::ranges::transform(curves_, worst.begin(), [&](const PropertyCurves& own) {
    return own.worst_in(temperatures, settings_.solids().size() > 1);
  });
  return step_limits(settings_, worst);
}

double StableRange::most_change(double sign) const {
  constexpr double beyond_any_solid = 4000;
  double capacity = HUGE_VAL;
  double effusivity = HUGE_VAL;
  for (const int label : settings_.solids()) {
    const Material& material = settings_.materials[label];
    capacity = std::min(capacity, material.heat_capacity);
    effusivity = std::min(effusivity, std::sqrt(material.conductivity * material.heat_capacity));
  }
  const FieldRange source = source_range(settings_.sources, end_);
  const double history = strongest_history(settings_.sources, end_);
  double change = farthest({source.min, source.max}, sign) * history * end_ / capacity;
  for (int surface = 0; surface < surface_count; ++surface) {
    if (const std::optional<Drive>& flux = settings_.faces[surface].flux) {
      const bool is_thin = surface == exposed_surface || settings_.has_void();
      const double depth =
          is_thin ? std::ranges::min(settings_.grid.spacing) : settings_.grid.length(surface / 2);
      change += farthest(flux->range(end_), sign) *
                (2 * std::sqrt(end_) / effusivity + end_ / (capacity * depth));
    }
  }
  return std::fmin(1.5 * change, beyond_any_solid);
}

StepLimits StableRange::likely() const {
  const DeckValue key = deck_["heat"]["temperature_range"];
  const StepLimits sure = stated();
  if (key || std::ranges::none_of(settings_.laws, &MaterialLaws::varies)) {
    return sure;
  }
  const formula::Interval range{
      std::max(stated_.low - most_change(-1), settings_.absolute_zero.value_or(-HUGE_VAL)),
      stated_.high + most_change(1)};
  StepLimits limits = limits_in(range);
  // A fit that runs away at the end of that range is seldom meant to be reached.
  const formula::Interval nearer{std::lerp(stated_.low, range.low, 0.6),
                                 std::lerp(stated_.high, range.high, 0.6)};
  const double most_cost = limits_in(nearer).stable < 2 * limits.stable ? 100 : 8;
  limits.automatic = std::max(limits.automatic, sure.automatic / most_cost);
  limits.stable = std::max(limits.stable, sure.stable / most_cost);
  if (const double cost = sure.stable / limits.stable;
      cost > 1.5 && (settings_.method == Method::rkl || !deck_["time"]["dt"])) {
    key.note(
        fmt::format("the stable step is {:.0f} times shorter than at first, in case the properties "
                    "worsen as T goes towards {:.4g} or {:.4g}; give the true range to save time",
                    cost, range.low, range.high));
  }
  return limits;
}

TemperatureLimit StableRange::limit_of(double euler_step, double sign) const {
  constexpr double widest = 1e9;
  constexpr int halvings = 48;
  const auto reaching = [&](double change) {
    const double temperature = (sign > 0 ? stated_.high : stated_.low) + sign * change;
    return hull(stated_, {temperature, temperature});
  };
  formula::Interval change{0, widest};
  if (limits_in(reaching(widest)).stable >= euler_step) {
    change.low = HUGE_VAL;
  }
  for (int halving = 0; halving < halvings && change.low < widest; ++halving) {
    (limits_in(reaching(change.middle())).stable >= euler_step ? change.low : change.high) =
        change.middle();
  }
  const bool has_own_step = settings_.method == Method::euler && deck_["time"]["dt"] &&
                            !deck_["time"]["dt"].is_resolved();
  return {sign > 0 ? reaching(change.low).high : reaching(change.low).low,
          has_own_step ? deck_["time"]["dt"] : deck_["heat"]["temperature_range"],
          fmt::format(
              "its properties make the step unstable; {}, and {}",
              has_own_step
                  ? "shorten or remove time.dt"
                  : "give heat.temperature_range = [lowest, highest] for all that the run reaches",
              settings_.method == Method::rkl ? "run it again" : "start afresh")};
}

void StableRange::confine(double euler_step) const {
  if (std::ranges::any_of(settings_.laws, &MaterialLaws::varies)) {
    const std::array stable{limit_of(euler_step, -1), limit_of(euler_step, 1)};
    for (PropertyCurves& own : curves_) {
      if (own.laws().varies()) {
        own.hold_beyond(
            possible_temperatures(settings_, stated_temperatures(settings_, end_), end_));
        own.confine(stable);
      }
    }
  }
}

}  // namespace spillway::heat
