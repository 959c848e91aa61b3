#include "solvers/propagation/recording.hpp"

#include <fmt/format.h>

namespace spillway::propagation {
namespace {

void warn_of_silence(const DeckValue& deck, const Sources& sources, const Clock& clock) {
  constexpr Index steps_of_a_trial = 50;
  const double end = clock.end;
  const std::vector<DeckValue> tables = source_tables(deck["source"]);
  std::vector<double> latest(sources.wavelets.size());
  for (const SourcePoint& point : sources.live) {
    latest[point.wavelet] = std::max(latest[point.wavelet], point.delay);
  }
  for (std::size_t i = 0; i < tables.size() && clock.steps > steps_of_a_trial; ++i) {
    const double period = 1 / sources.wavelets[i].band.main;
    if (std::isfinite(sources.onsets[i]) && end < sources.onsets[i] + period / 4) {
      tables[i].warn(fmt::format(
          "begins at {:.3g} s, with a period of {:.3g} s, but the run ends at {:.3g} s; check that "
          "times are in seconds and frequencies in hertz",
          sources.onsets[i], period, end));
    } else if (latest[i] > 10 * end) {
      tables[i].warn(
          fmt::format("some of its points begin as late as {:.3g} s, but the run ends at {:.3g} s; "
                      "check that delays are in seconds",
                      latest[i], end));
    }
  }
}

void fit_bands(Sources& sources, double end) {
  std::vector<double> earliest(sources.wavelets.size(), HUGE_VAL);
  for (const SourcePoint& point : sources.points) {
    earliest[point.wavelet] = std::min(earliest[point.wavelet], point.delay);
  }
  for (std::size_t i = 0; i < earliest.size(); ++i) {
    if (Wavelet& wavelet = sources.wavelets[i]; wavelet.band_until) {
      wavelet.band = wavelet.band_until(end - earliest[i]);
    }
  }
}

}  // namespace

Clock read_recording_clock(const DeckValue& deck, Sources& sources, const StepLimits& limits,
                           std::optional<double> interval, Receivers& receivers) {
  Clock clock = read_sampled_clock(deck, limits, LastStep::whole, interval, receivers);
  if (interval && deck["time"]["end"]) {  // The record, too, must reach it.
    clock.steps = round_up(clock.steps, receivers.every);
    clock.end = static_cast<double>(clock.steps) * clock.dt;
  }
  fit_bands(sources, clock.end);
  const double frequency = sources.widest_band().highest;
  if (const DeckValue key = deck["receivers"]["interval"]; key && 2 * frequency * *interval > 1) {
    key.warn(
        fmt::format("samples are not filtered, and this aliases {:.4g} Hz; give {:.3g} s or less",
                    frequency, 0.497 / frequency));
  }
  warn_of_silence(deck, sources, clock);
  return clock;
}

}  // namespace spillway::propagation
