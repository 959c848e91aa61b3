#include "solvers/sections/receivers_section.hpp"

#include <cmath>

#include <fmt/format.h>

#include "core/text.hpp"

namespace spillway {
namespace {

Index steps_between_samples(const DeckValue& key, double interval, double dt) {
  const double steps = std::round(interval / dt);
  if (steps > static_cast<double>(max_steps)) {
    key.refuse(fmt::format("{} s is more steps of {} s than a run may have; check the units",
                           interval, dt));
  }
  if (std::abs(steps * dt / interval - 1) > 1e-6) {
    key.refuse(fmt::format(
        "{} s is not a whole number of steps of {} s; change it, or remove time.dt", interval, dt));
  }
  return static_cast<Index>(steps);
}

}  // namespace

Receivers read_receivers(const DeckValue& section, const Grid& grid, const Schema& keys,
                         PointRole role) {
  Points points = section.allow_only(keys) ? read_points(section, grid, role) : Points{};
  if (const DeckValue names = section["names"]) {
    if (!points.names.empty()) {
      names.refuse("the file names its points already; remove this key, or the file's column");
    }
    const std::string form =
        fmt::format("a name for each of the {} points", points.positions.size());
    for (const DeckValue& name : names.list(points.positions.size(), form)) {
      points.names.push_back(valid_utf8(name.text()));
    }
  }
  return {std::move(points.positions), std::move(points.names)};
}

std::optional<double> read_sample_interval(const DeckValue& section) {
  return section["interval"] ? std::optional(section["interval"].positive()) : std::nullopt;
}

Clock read_sampled_clock(const DeckValue& deck, StepLimits limits, LastStep last_step,
                         std::optional<double> interval, Receivers& receivers) {
  constexpr double division_slack = 1e-9;
  if (interval) {
    limits.automatic =
        *interval / std::max(std::ceil(*interval / limits.automatic - division_slack), 1.0);
  }
  const Clock clock = read_clock(deck["time"], limits, last_step);
  if (interval) {
    receivers.has_interval = true;
    receivers.every = steps_between_samples(deck["receivers"]["interval"], *interval, clock.dt);
  }
  return clock;
}

ClockAndReceivers read_time_and_receivers(const DeckValue& deck, const Grid& grid,
                                          const StepLimits& limits) {
  Receivers receivers = read_receivers(deck["receivers"], grid);
  const Clock clock = read_sampled_clock(deck, continued(limits, deck["time"]), LastStep::shortened,
                                         read_sample_interval(deck["receivers"]), receivers);
  return {clock, std::move(receivers)};
}

}  // namespace spillway
