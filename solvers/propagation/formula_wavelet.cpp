#include "solvers/propagation/formula_wavelet.hpp"

#include <fmt/format.h>

#include "solvers/propagation/samples.hpp"
#include "solvers/sections/signal.hpp"

namespace spillway::propagation {
namespace {

constexpr double samples_in_a_period = 64;
constexpr Index periods_examined = 1024;

/// A formula over its first periods, however long the run is.
struct Outline {
  std::vector<double> values;  ///< At the middles of the intervals, while it has finite ones.
  double peak = 0;
  bool is_sharp = false;  ///< Samples would miss the time of a jump, or the size of a brief pulse.
};

Outline outline_of(const Signal& signal, double interval) {
  constexpr auto count = static_cast<Index>(samples_in_a_period) * periods_examined;
  constexpr Index together = 16;
  Outline outline;
  double most_missed = 0;
  bool may_jump = false;
  for (Index sample = 0; sample < count; ++sample) {
    const double start = static_cast<double>(sample) * interval;
    if (sample % together == 0) {
      may_jump = signal.is_doubtful_in({start, together * interval}, interval);
    }
    const double middle = signal.finite_at(start + interval / 2).value_or(NAN);
    const double value = may_jump ? signal.rough_mean({start, interval}) : middle;
    if (!std::isfinite(value)) {
      break;
    }
    most_missed = std::max(most_missed, std::abs(value - middle));
    outline.peak = std::max(outline.peak, std::abs(value));
    outline.values.push_back(value);
  }
  outline.is_sharp = most_missed > 0.01 * outline.peak;
  return outline;
}

/// The samples from the first to the last that is heard.
Range heard_in(const Outline& outline) {
  const auto is_heard = [&](double value) { return std::abs(value) > 1e-6 * outline.peak; };
  const std::vector<double>& values = outline.values;
  return {std::ranges::find_if(values, is_heard) - values.begin(),
          std::find_if(values.rbegin(), values.rend(), is_heard).base() - values.begin()};
}

/// An abrupt end would spread the band of a wavelet that goes on.
std::vector<double> faded_out(std::span<const double> samples) {
  std::vector<double> faded(samples.begin(), samples.end());
  for (std::size_t i = 0; i < faded.size(); ++i) {
    const double done = static_cast<double>(i) / static_cast<double>(faded.size());
    faded[i] *= std::pow(std::cos(std::numbers::pi / 2 * done), 2);
  }
  return faded;
}

Band band_at(double frequency, const std::vector<double>& samples) {
  Band band = band_of(samples, 1 / (samples_in_a_period * frequency));
  band.main = frequency;
  band.highest = std::max(band.highest, frequency);
  return band;
}

}  // namespace

Wavelet read_formula_wavelet(const DeckValue& table) {
  read_formula(table["value"], "t");  // A table is another type of wavelet.
  const Signal signal(table["value"]);
  if (!table["frequency"]) {
    table["frequency"].refuse("missing; give the formula's main frequency, in hertz");
  }
  const double frequency = table["frequency"].positive();
  const double delay = table["delay"] ? table["delay"].number() : 0;
  const double interval = 1 / (samples_in_a_period * frequency);
  const Outline outline = outline_of(signal, interval);

  // A mean over a little time bridges a point such as 0 / 0.
  const auto mean_around = [signal, delay](double time, double length) {
    const double end = time - delay + length / 2;
    const double start = std::max(end - length, 0.0);
    return end > 0 ? signal.rough_mean({start, end - start}) * (end - start) / length : 0;
  };
  Wavelet wavelet{.peak = outline.peak};
  wavelet.at = [=](double time) {
    const std::optional<double> value = time >= delay ? signal.finite_at(time - delay) : 0;
    return value ? *value : mean_around(time, 1e-3 * interval);
  };
  const double defined = static_cast<double>(outline.values.size()) * interval;
  const bool breaks_off = defined < (periods_examined - 0.5) / frequency;
  const auto check_until = [=, key = table["value"]](double seconds) {
    if (breaks_off && seconds - delay > defined) {
      key.refuse(fmt::format("has no finite value from t = {:.4g} s; give one for the whole run",
                             defined));
    }
  };
  if (outline.peak == 0) {
    check_until(HUGE_VAL);
    if (!signal.is_zero()) {
      table["value"].refuse(fmt::format(
          "is 0 for its first {} periods; check that t is in seconds and frequency in hertz, or "
          "give a late start as its delay",
          periods_examined));
    }
    return wavelet;
  }

  Range heard = heard_in(outline);
  wavelet.lasts = heard.end + static_cast<Index>(samples_in_a_period) > std::ssize(outline.values);
  if (wavelet.lasts) {  // It may grow for ever, so its beginning stands for it.
    constexpr auto beginning = static_cast<Index>(32 * samples_in_a_period);
    const auto first =
        std::ranges::find_if(outline.values, [](double value) { return std::isnormal(value); });
    heard.begin = std::min(first - outline.values.begin(), heard.begin);
    heard.end = std::min(heard.end, heard.begin + beginning);
  }
  const auto own = std::span(outline.values).subspan(heard.begin, heard.size());
  const std::vector<double> samples =
      wavelet.lasts ? faded_out(own) : std::vector(own.begin(), own.end());
  wavelet.band = band_at(frequency, samples);
  const double start = delay + (static_cast<double>(heard.begin) + 0.5) * interval;
  describe({samples, nullptr, start, interval}, wavelet);
  wavelet.onset = wavelet.lasts ? start : wavelet.onset;
  wavelet.band_until = [=, band = wavelet.band,
                        values = wavelet.lasts ? outline.values
                                               : std::vector<double>{}](double seconds) {
    check_until(seconds);
    const auto end = static_cast<Index>(
        std::clamp<double>((seconds - delay) / interval, 0, static_cast<double>(values.size())));
    const bool has_begun = end > heard.begin + static_cast<Index>(4 * samples_in_a_period);
    return has_begun ? band_at(frequency,
                               faded_out(std::span(values).subspan(heard.begin, end - heard.begin)))
                     : band;
  };
  wavelet.dead_below = Wavelet().dead_below;  // A formula holds no noise.
  wavelet.filtered_for = [=, is_sharp = outline.is_sharp,
                          highest = wavelet.band.highest](double dt) -> std::optional<Waveform> {
    if (!is_sharp && highest * dt < 0.5) {
      return std::nullopt;
    }
    return [=](double time) { return mean_around(time, dt); };
  };
  return wavelet;
}

}  // namespace spillway::propagation
