#include "solvers/propagation/traces_wavelet.hpp"

#include <numeric>

#include "core/parallel.hpp"
#include "io/recorded_traces.hpp"
#include "solvers/propagation/samples.hpp"

namespace spillway::propagation {
namespace {

/// Scales a trace to a peak of 1, and returns the one that it had.
double normalise(std::span<double> trace) {
  const double peak =
      std::abs(std::ranges::max(trace, {}, [](double value) { return std::abs(value); }));
  for (double& value : trace) {
    value = peak > 0 ? value / peak : 0;
  }
  return peak;
}

/// Its band is the widest among a few of the loud traces, and its times take in all of those.
Wavelet describe_all(const std::vector<Samples>& traces, const std::vector<double>& peaks) {
  constexpr std::size_t most_analysed = 12;
  const double loudest = std::ranges::max(peaks);
  std::vector<std::size_t> loud(traces.size());
  std::iota(loud.begin(), loud.end(), 0);
  std::erase_if(loud, [&](std::size_t trace) { return peaks[trace] <= 0.1 * loudest; });
  Wavelet whole{.at = [](double) { return 0.0; }, .peak = 0};
  for (std::size_t i = 0; i < loud.size(); i += 1 + loud.size() / most_analysed) {
    const Samples& trace = traces[loud[i]];
    const Band band = band_of({trace.values.begin(), trace.values.end()}, trace.interval);
    if (band.highest > whole.band.highest) {
      whole = {waveform_of(trace), band};
      describe(trace, whole);
    }
  }
  std::vector<Wavelet> each(loud.size(), whole);
  parallel_for(std::ssize(loud), std::ssize(loud) * std::ssize(traces.front().values),
               [&](Index i) { describe(traces[loud[i]], each[i]); });
  if (!each.empty()) {
    whole.centre = std::midpoint(std::ranges::min(each, {}, &Wavelet::centre).centre,
                                 std::ranges::max(each, {}, &Wavelet::centre).centre);
  }
  for (const Wavelet& one : each) {
    const double away = std::abs(one.centre - whole.centre);
    whole.onset = std::min(whole.onset, one.onset);
    whole.spread = std::max(whole.spread, std::hypot(away, one.spread));
    whole.reach = std::max(whole.reach, away + one.reach);
  }
  return whole;
}

}  // namespace

Wavelet read_traces_wavelet(const DeckValue& table) {
  const DeckValue key = table["file"];
  const std::filesystem::path path = key.input_path();
  const std::optional<std::string> dataset =
      table["dataset"] ? std::optional(table["dataset"].text()) : std::nullopt;
  const bool reverse = table["reverse"] && table["reverse"].boolean();
  const auto file = std::make_shared<RecordedTraces>(
      key.blame([&] { return read_recorded_traces(path, dataset); }));
  const double start = (table["delay"] ? table["delay"].number() : 0) + (reverse ? 0 : file->start);

  std::vector<Samples> traces;
  Channels channels{.positions = file->positions};
  for (Index number = 0; number < file->count; ++number) {
    const std::span trace = std::span(file->samples).subspan(number * file->length, file->length);
    if (reverse) {
      std::ranges::reverse(trace);
    }
    channels.peaks.push_back(normalise(trace));
    traces.push_back({trace, file, start, file->interval});
    channels.waveforms.push_back(waveform_of(traces.back()));
  }
  Wavelet wavelet = describe_all(traces, channels.peaks);
  channels.filtered_for = [traces](double dt) {
    std::vector<Waveform> smooth(traces.size());
    parallel_for(
        std::ssize(traces), std::ssize(traces) * std::ssize(traces.front().values), [&](Index i) {
          smooth[i] = waveform_of(dt > traces[i].interval * (1 + 1e-9) ? coarsened(traces[i], dt)
                                                                       : traces[i]);
        });
    return smooth;
  };
  wavelet.channels = std::move(channels);
  return wavelet;
}

}  // namespace spillway::propagation
