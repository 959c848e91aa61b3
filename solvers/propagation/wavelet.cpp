#include "solvers/propagation/wavelet.hpp"

#include <cmath>
#include <numbers>

#include "solvers/propagation/formula_wavelet.hpp"
#include "solvers/propagation/keys.hpp"
#include "solvers/propagation/sampled_wavelet.hpp"
#include "solvers/propagation/traces_wavelet.hpp"

namespace spillway::propagation {
namespace {

using std::numbers::pi;

double read_delay(const DeckValue& table, double fallback) {
  return table["delay"] ? table["delay"].number() : fallback;
}

Wavelet read_ricker(const DeckValue& table) {
  const double frequency = table["frequency"].positive();
  const double peak = read_delay(table, 1.5 / frequency);
  const auto at = [=](double time) {
    const double phase = std::min(std::abs(pi * frequency * (time - peak)), 30.0);
    return (1 - 2 * phase * phase) * std::exp(-phase * phase);
  };
  const Spectrum lines = spectrum_between(0, 3.2 * frequency, [=](double f) {
    return std::pow(f / frequency, 2) * std::exp(-std::pow(f / frequency, 2));
  });
  return {at,
          {frequency, 2.5 * frequency, lines},
          peak - 0.9 / frequency,
          peak,
          0.25 / frequency,
          0.65 / frequency};
}

/// A sine under a Hann window.
Wavelet read_tone_burst(const DeckValue& table) {
  const double frequency = table["frequency"].positive();
  const double cycles = table["cycles"].positive();
  const double start = read_delay(table, 0);
  const auto at = [=](double time) {
    const double done = frequency * (time - start);
    const double window = std::sin(pi * done / cycles);
    return done > 0 && done < cycles ? window * window * std::sin(2 * pi * done) : 0;
  };
  const double length = cycles / frequency;
  const auto hann = [=](double f) {
    const double bins = f * length + 1e-6;  // The quotient is 0 / 0 at whole numbers.
    return std::sin(pi * bins) / (bins * (1 - bins * bins));
  };
  const Spectrum lines =
      spectrum_between(std::max(frequency - 4 / length, 0.0), frequency + 4 / length,
                       [&](double f) { return hann(f - frequency) - hann(f + frequency); });
  return {at,
          {frequency * std::max(1 / cycles, 1.0), frequency * (1 + 2 / cycles), lines},
          start,
          start + length / 2,
          0.1414 * length,
          0.4 * length,
          false,
          1,
          length / (2 * pi) * hann(frequency) * std::sin(pi * cycles)};
}

/// A raised cosine takes it to its full height.
Wavelet read_sine(const DeckValue& table) {
  constexpr double usual_ramp = 4;
  const double frequency = table["frequency"].positive();
  const double ramp = table["ramp"] ? table["ramp"].non_negative() : usual_ramp;
  const double start = read_delay(table, 0);
  const auto at = [=](double time) {
    const double done = frequency * (time - start);
    const double height = done < ramp ? std::pow(std::sin(pi / 2 * done / ramp), 2) : 1;
    return done > 0 ? height * std::sin(2 * pi * std::remainder(done, 1.0)) : 0;
  };
  const double rise = std::max(ramp, 1.0) / frequency;
  const double turns = ramp + 1e-6;  // The quotient is 0 / 0 at half a period.
  // Its integral swings about this.
  const double integral =
      std::pow(std::cos(pi * turns), 2) / ((1 - 4 * turns * turns) * 2 * pi * frequency);
  return {.at = at,
          .band = {frequency, frequency, {{frequency, 1}}},
          .onset = start,
          .centre = start + rise,
          .spread = rise,
          .reach = rise,
          .lasts = true,
          .integral = integral};
}

Wavelet read_gaussian(const DeckValue& table) {
  const double sigma = table["sigma"].positive();
  const double peak = read_delay(table, 6 * sigma);
  const auto at = [=](double time) {
    return std::exp(-std::pow(std::min(std::abs(time - peak) / sigma, 35.0), 2) / 2);
  };
  const double highest = 0.42 / sigma;  // Its spectrum has 3% of its peak there.
  const Spectrum lines = spectrum_between(
      0, 1.25 * highest, [=](double f) { return std::exp(-2 * std::pow(pi * sigma * f, 2)); });
  return {.at = at,
          .band = {highest / 3, highest, lines},
          .onset = peak - 3 * sigma,
          .centre = peak,
          .spread = sigma / std::numbers::sqrt2,
          .reach = 2.15 * sigma,
          .integral = std::sqrt(2 * pi) * sigma};
}

}  // namespace

Wavelet read_wavelet(const DeckValue& table, WaveletFiles& files) {
  if (!table.is_table()) {
    table.expected(R"(a table such as { type = "ricker", frequency = 15 })");
  }
  if (!table["type"]) {
    table.allow_only(wavelet_keys());
    if (table["file"]) {
      return read_sampled_wavelet(table, files);
    }
  }
  constexpr std::array readers{read_ricker,   read_tone_burst,      read_sine,
                               read_gaussian, read_formula_wavelet, read_traces_wavelet};
  const KeyList types = wavelet_keys().types();
  const std::size_t type = table["type"].among(types);
  if (type == readers.size()) {
    return read_sampled_wavelet(table, files);
  }
  return readers[type](table.allow_only(wavelet_keys().of_type(types[type])));
}

}  // namespace spillway::propagation
