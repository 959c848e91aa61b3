#include "solvers/wave/timing.hpp"

#include <cmath>

#include <fmt/core.h>

#include "solvers/wave/differences.hpp"

namespace spillway::wave {
namespace {

constexpr double microsecond = 1e-6;
constexpr double division_slack = 1e-9;

StepLimits step_limits(const Settings& settings) {
  constexpr double safety = 0.9;
  // Leapfrog runs fast by (omega dt)^2 / 24, and a step near the stable limit would spoil the
  // accuracy that high orders buy.
  constexpr double steps_per_period = 64;
  const Domain& domain = settings.domain;
  const double stiffness = differences_of(settings.radius).spectral_radius() *
                           (domain.axis_weight(0) + domain.axis_weight(1) + domain.axis_weight(2));
  const double stable =
      2 * domain.unit_length() / (settings.velocity.fastest() * std::sqrt(stiffness));
  const double accurate = 1 / (steps_per_period * settings.sources.main_frequencies().second);
  return {.automatic = std::min(safety * stable, accurate), .stable = stable};
}

/// The whole microseconds between samples that cost a step of `dt` least.
double segy_interval(double dt) {
  return microsecond * std::clamp<double>(std::floor(dt / microsecond + division_slack), 1,
                                          max_segy_microseconds);
}

Index steps_between_samples(const DeckValue& key, double interval, double dt) {
  const double steps = std::round(interval / dt);
  if (steps > static_cast<double>(max_steps) || std::abs(steps * dt / interval - 1) > 1e-6) {
    key.refuse(fmt::format(
        "{} s is not a whole number of steps of {} s; change it, or remove time.dt", interval, dt));
  }
  return static_cast<Index>(steps);
}

void check_aliasing(const DeckValue& section, double interval, double frequency) {
  if (2 * frequency * interval <= 1) {
    return;
  }
  if (!section["interval"]) {
    section["segy"].refuse(fmt::format(
        "SEG-Y samples at most once a microsecond, which cannot hold {:.4g} Hz; remove this key, "
        "and use receivers.h5",
        frequency));
  }
  section["interval"].warn(
      fmt::format("samples are not filtered, and this aliases {:.4g} Hz; give {:.3g} s or less",
                  frequency, 0.497 / frequency));
}

void warn_of_silence(const DeckValue& deck, const Settings& settings, const Timing& timing) {
  constexpr Index steps_of_a_trial = 50;
  const Sources& sources = settings.sources;
  const double end = timing.clock.end;
  const std::vector<DeckValue> tables = deck["source"].list();
  for (std::size_t i = 0; i < tables.size() && timing.clock.steps > steps_of_a_trial; ++i) {
    const double period = 1 / sources.wavelets[i].main_frequency;
    if (std::isfinite(sources.onsets[i]) && end < sources.onsets[i] + period / 4) {
      tables[i].warn(fmt::format(
          "begins at {:.3g} s, with a period of {:.3g} s, but the run ends at {:.3g} s; check that "
          "times are in seconds and frequencies in hertz",
          sources.onsets[i], period, end));
    }
  }
  const Positions& positions = timing.receivers.positions;
  const auto deaf = std::count_if(positions.begin(), positions.end(), [&](const auto& position) {
    return settings.domain.on_free_surface(position);
  });
  if (deaf > 0) {
    deck["receivers"].warn(
        fmt::format("{} of them record only 0, on a free surface; move them into the model", deaf));
  }
}

}  // namespace

Timing read_timing(const DeckValue& deck, const Settings& settings) {
  const DeckValue section = deck["receivers"];
  const Grid& grid = settings.domain.grid;
  Receivers receivers{.positions = read_receiver_positions(section, grid, {"interval", "segy"}),
                      .precision = grid.precision,
                      .picture = true};
  const bool segy = section["segy"] && section["segy"].boolean();

  StepLimits limits = step_limits(settings);
  std::optional<double> interval;
  if (section["interval"]) {
    interval = section["interval"].positive();
  } else if (segy && !deck["time"]["dt"]) {
    interval = segy_interval(limits.automatic);
  }
  if (interval) {
    limits.automatic =
        *interval / std::max(std::ceil(*interval / limits.automatic - division_slack), 1.0);
  }
  Clock clock = read_clock(deck["time"], limits, LastStep::whole);
  if (interval) {
    receivers.every = steps_between_samples(section["interval"], *interval, clock.dt);
    if (deck["time"]["end"]) {  // The record, too, must reach it.
      clock.steps = round_up(clock.steps, receivers.every);
      clock.end = static_cast<double>(clock.steps) * clock.dt;
    }
    check_aliasing(section, *interval, settings.sources.highest_frequency());
  }
  if (segy) {
    receivers.segy_source = settings.sources.centre();
    section["segy"].blame([&] { check_segy_can_hold(receivers.gather(clock)); });
  }
  Timing timing{clock, std::move(receivers)};
  warn_of_silence(deck, settings, timing);
  return timing;
}

}  // namespace spillway::wave
