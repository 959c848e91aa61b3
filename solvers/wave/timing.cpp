#include "solvers/wave/timing.hpp"

#include <cmath>

#include <fmt/format.h>

#include "solvers/propagation/differences.hpp"
#include "solvers/propagation/dispersion.hpp"
#include "solvers/propagation/images.hpp"
#include "solvers/propagation/recording.hpp"
#include "solvers/wave/trace_correction.hpp"

namespace spillway::wave {
namespace {

constexpr double microsecond = 1e-6;
constexpr double division_slack = 1e-9;
constexpr double most_uncorrected = 0.015;

StepLimits step_limits(const Settings& settings) {
  constexpr double safety = 0.9;
  // Leapfrog runs fast by (omega dt)^2 / 24, and a step near the stable limit would spoil the
  // accuracy that high orders buy.
  constexpr double steps_per_period = 64;
  const Domain& domain = settings.domain;
  const Differences differences = differences_of(settings.radius);
  // A contrast of density can at most treble the third pair's part.
  const double stiffness =
      (differences.spectral_radius() + (settings.is_dense() ? 8 * differences.second[2] : 0)) *
      (domain.axis_weight(0) + domain.axis_weight(1) + domain.axis_weight(2));
  const double stable = 2 * domain.unit_length() / (settings.speeds.fastest * std::sqrt(stiffness));
  const double accurate = 1 / (steps_per_period * settings.sources.shortest_period().main);
  return {.automatic = std::min(safety * stable, accurate), .stable = stable};
}

/// Where the sources last too long for the traces' correction, a step short enough either for that
/// or for the model's longest path. Neither depends on the run's length.
double step_for_traces(const Settings& settings, bool correctable, double dt) {
  const double left =
      correctable ? uncorrected_error(settings.sources, dt, &Wavelet::reach) : HUGE_VAL;
  if (left <= most_uncorrected) {
    return dt;
  }
  // Errors go as the square of the step.
  const double for_correction = dt * std::sqrt(most_uncorrected / left);
  const double seconds = longest_seconds(longest_paths(settings, HUGE_VAL));
  if (!std::isfinite(seconds)) {
    return std::isfinite(left) ? 0.999 * for_correction : dt;
  }
  while (dt > for_correction && stepping_error(settings, seconds, dt) > stepping_tolerance) {
    dt *= 0.95;
  }
  return dt;
}

/// Whether all that the sources send has come straight to every receiver by `time`.
bool all_has_arrived(const Settings& settings, double time) {
  double last = 0;
  for (const SourcePoint& point : settings.sources.live) {
    const Wavelet& wavelet = settings.sources.wavelets[point.wavelet];
    last = std::max(last, point.delay + wavelet.centre + wavelet.reach);
  }
  double farthest = 0;
  const Positions receivers = outermost(settings.receivers);
  for (const Triple<double>& source : outermost(settings.sources.live_positions())) {
    for (const Triple<double>& receiver : receivers) {
      farthest =
          std::max(farthest, length_of(offset_between(settings.domain.grid, source, receiver)));
    }
  }
  return last + farthest / settings.speeds.slowest <= time;
}

/// None where it is not needed in so short a run, or would do no good.
std::optional<Correction> correction_for(const Settings& settings, const Timing& timing) {
  const double dt = timing.clock.dt;
  if (stepping_error(settings, timing.duration, dt) <= stepping_tolerance) {
    return std::nullopt;
  }
  const double left = uncorrected_error(settings.sources, dt);
  const double expected =
      stepping_error(settings, longest_seconds(longest_paths(settings, timing.duration)), dt);
  if (left > most_uncorrected && left > expected / 2) {
    return std::nullopt;
  }
  const TraceCorrection correction{dt, timing.receivers.every, middle_time(settings.sources)};
  // What the correction leaves may hide as much of a trace's error. But over a whole wavelet, its
  // early and late parts hide as much as they add.
  const double hidden = all_has_arrived(settings, timing.clock.end)
                            ? uncorrected_error(settings.sources, dt, nullptr)
                            : left;
  return Correction{correction, stepping_tolerance - hidden,
                    correction.samples_beyond(timing.clock.steps)};
}

/// The whole microseconds between samples that cost a step of `dt` least.
double segy_interval(double dt) {
  return microsecond * std::clamp<double>(std::floor(dt / microsecond + division_slack), 1,
                                          max_segy_microseconds);
}

void warn_of_free_surfaces(const DeckValue& deck, const Settings& settings, const Timing& timing) {
  const std::vector<DeckValue> tables = source_tables(deck["source"]);
  std::vector<bool> warned(tables.size());
  for (const SourcePoint& point : settings.sources.points) {
    if (point.amplitude != 0 && !warned[point.wavelet] &&
        settings.domain.on_free_surface(point.position)) {
      warned[point.wavelet] = true;
      tables[point.wavelet].warn(
          "lies on a free surface, where it radiates nothing; move it into the model");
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

void check_segy_interval(const DeckValue& section, double interval, double frequency) {
  if (2 * frequency * interval > 1 && !section["interval"]) {
    section["segy"].refuse(fmt::format(
        "SEG-Y samples at most once a microsecond, which cannot hold {:.4g} Hz; remove this key, "
        "and use receivers.h5",
        frequency));
  }
}

}  // namespace

Timing read_timing(const DeckValue& deck, Settings& settings) {
  const DeckValue section = deck["receivers"];
  Receivers receivers{
      .positions = settings.receivers, .names = settings.receiver_names, .picture = true};
  const bool segy = section["segy"] && section["segy"].boolean();
  const double highest_frequency = settings.sources.widest_band().highest;
  std::optional<double> interval = read_sample_interval(section);
  const bool aliased = 2 * highest_frequency * interval.value_or(0) > 1;
  const DeckValue removal = section["remove_dispersion"];
  const bool usually_removed = removal.choose(section && !deck["time"]["dt"] ? 1 : 0, 0) != 0;
  const bool removed =
      (removal ? removal.boolean() : usually_removed) && !receivers.positions.empty();

  StepLimits limits = step_limits(settings);
  if (removed) {
    limits.automatic = step_for_traces(settings, !aliased, limits.automatic);
  }
  limits = continued(limits, deck["time"]);
  if (segy && !interval && !deck["time"]["dt"]) {
    interval = segy_interval(limits.automatic);
  }
  const Clock clock = read_recording_clock(deck, settings.sources, limits, interval, receivers);
  check_segy_interval(section, interval.value_or(0), highest_frequency);
  if (segy) {
    receivers.segy_source = settings.sources.centre();
    section["segy"].blame([&] { check_segy_can_hold(receivers.gather(clock)); });
  }
  Timing timing{clock, std::move(receivers), settings.sources.duration_until(clock.end), aliased};
  if (removed && !aliased) {
    timing.receivers.correction = correction_for(settings, timing);
  }
  if (timing.receivers.correction) {
    removal.resolve(true);  // The deck in the output states its step, so it must state this too.
  }
  warn_of_free_surfaces(deck, settings, timing);
  return timing;
}

}  // namespace spillway::wave
