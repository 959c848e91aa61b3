#include "solvers/propagation/timing.hpp"

#include <cmath>

#include <fmt/format.h>

#include "solvers/propagation/dispersion.hpp"
#include "solvers/propagation/images.hpp"
#include "solvers/propagation/recording.hpp"
#include "solvers/propagation/trace_correction.hpp"

namespace spillway::propagation {
namespace {

constexpr double microsecond = 1e-6;
constexpr double division_slack = 1e-9;
constexpr double most_uncorrected = 0.015;

/// Where the sources last too long for the traces' correction, a step short enough either for that
/// or for the model's longest path. Neither depends on the run's length.
double step_for_traces(const Scene& scene, bool correctable, double dt) {
  const double left =
      correctable ? uncorrected_error(scene.sources, dt, &Wavelet::reach) : HUGE_VAL;
  if (left <= most_uncorrected) {
    return dt;
  }
  // Errors go as the square of the step.
  const double for_correction = dt * std::sqrt(most_uncorrected / left);
  const double seconds = longest_seconds(longest_paths(scene, HUGE_VAL));
  if (!std::isfinite(seconds)) {
    return std::isfinite(left) ? 0.999 * for_correction : dt;
  }
  while (dt > for_correction && stepping_error(scene, seconds, dt) > stepping_tolerance) {
    dt *= 0.95;
  }
  return dt;
}

/// Whether all that the sources send has come straight to every receiver by `time`.
bool all_has_arrived(const Scene& scene, double time) {
  double last = 0;
  for (const SourcePoint& point : scene.sources.live) {
    const Wavelet& wavelet = scene.sources.wavelets[point.wavelet];
    last = std::max(last, point.delay + wavelet.centre + wavelet.reach);
  }
  double farthest = 0;
  const Positions receivers = outermost(scene.receivers);
  for (const Triple<double>& source : outermost(scene.sources.live_positions())) {
    for (const Triple<double>& receiver : receivers) {
      farthest = std::max(farthest, length_of(offset_between(scene.domain.grid, source, receiver)));
    }
  }
  return last + farthest / scene.speeds.slowest <= time;
}

/// None where it is not needed in so short a run, or would do no good.
std::optional<Correction> correction_for(const Scene& scene, const Timing& timing,
                                         Corrected corrected) {
  constexpr double next_to_nothing = 0.002;
  const bool always = corrected == Corrected::always;
  const double dt = timing.clock.dt;
  if (stepping_error(scene, timing.duration, dt) <=
      (always ? next_to_nothing : stepping_tolerance)) {
    return std::nullopt;
  }
  const double left = uncorrected_error(scene.sources, dt);
  const double expected =
      stepping_error(scene, longest_seconds(longest_paths(scene, timing.duration)), dt);
  if (left > most_uncorrected && left > expected / 2) {
    return std::nullopt;
  }
  const TraceCorrection correction{dt, timing.receivers.every, middle_time(scene.sources)};
  // What the correction leaves may hide as much of a trace's error. But over a whole wavelet, its
  // early and late parts hide as much as they add.
  const double hidden = all_has_arrived(scene, timing.clock.end)
                            ? uncorrected_error(scene.sources, dt, nullptr)
                            : left;
  return Correction{correction, std::bind_front(&TraceCorrection::transposed, correction),
                    always ? -1 : stepping_tolerance - hidden,
                    correction.samples_beyond(timing.clock.steps)};
}

/// The whole microseconds between samples that cost a step of `dt` least.
double segy_interval(double dt) {
  return microsecond * std::clamp<double>(std::floor(dt / microsecond + division_slack), 1,
                                          max_segy_microseconds);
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

void check_recording_keys(const DeckValue& deck) {
  check_time_keys(deck["time"]);
  read_sample_interval(deck["receivers"]);
  for (const char* name : {"segy", "remove_dispersion"}) {
    if (const DeckValue key = deck["receivers"][name]) {
      key.boolean();
    }
  }
}

Timing read_timing(const DeckValue& deck, Scene& scene, double stable_step, Corrected corrected) {
  constexpr double safety = 0.9;
  // Leapfrog runs fast by (omega dt)^2 / 24, and a step near the stable limit would spoil the
  // accuracy that high orders buy.
  constexpr double steps_per_period = 64;
  const DeckValue section = deck["receivers"];
  Receivers receivers{.positions = scene.receivers, .names = scene.receiver_names, .picture = true};
  const bool segy = section["segy"] && section["segy"].boolean();
  const double highest_frequency = scene.sources.widest_band().highest;
  std::optional<double> interval = read_sample_interval(section);
  const bool aliased =
      2 * highest_frequency *
          interval.value_or(deck["time"]["dt"] ? 0 : scene.usual_interval.value_or(0)) >
      1;
  const DeckValue removal = section["remove_dispersion"];
  const bool usually_removed = removal.choose(section && !deck["time"]["dt"] ? 1 : 0, 0) != 0;
  const bool removed =
      (removal ? removal.boolean() : usually_removed) && !receivers.positions.empty();

  const double accurate = 1 / (steps_per_period * scene.sources.shortest_period().main);
  StepLimits limits{.automatic = std::min(safety * stable_step, accurate), .stable = stable_step};
  if (removed) {
    limits.automatic = step_for_traces(scene, !aliased, limits.automatic);
  }
  limits.automatic = std::min(limits.automatic, scene.longest_step);
  limits = continued(limits, deck["time"]);
  if (scene.usual_interval && !interval && !deck["time"]["dt"]) {
    interval = scene.usual_interval;
    // Those samples may be the steps of a run in all but the same model. Halving the step for a
    // velocity that is a hair higher would put a jump in the misfit just there.
    constexpr double leeway = 1.07;
    limits.automatic = *interval <= leeway * limits.automatic ? *interval : limits.automatic;
  }
  if (segy && !interval && !deck["time"]["dt"]) {
    interval = segy_interval(limits.automatic);
  }
  const Clock clock = read_recording_clock(deck, scene.sources, limits, interval, receivers);
  receivers.segy = segy;
  if (!scene.sources.live.empty()) {
    receivers.source = scene.sources.centre();
  }
  if (segy) {
    check_segy_interval(section, scene.usual_interval ? 0 : interval.value_or(0),
                        highest_frequency);
    section["segy"].blame([&] { check_segy_can_hold(receivers.gather(clock)); });
  }
  Timing timing{clock, std::move(receivers), scene.sources.duration_until(clock.end), aliased};
  if (removed && !aliased) {
    timing.receivers.correction = correction_for(scene, timing, corrected);
  }
  if (timing.receivers.correction) {
    removal.resolve(true);  // The deck in the output states its step, so it must state this too.
  }
  return timing;
}

}  // namespace spillway::propagation
