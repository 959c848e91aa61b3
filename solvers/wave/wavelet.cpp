#include "solvers/wave/wavelet.hpp"

#include <cmath>
#include <numbers>

#include "solvers/wave/sampled_wavelet.hpp"

namespace spillway::wave {
namespace {

using std::numbers::pi;

double read_delay(const DeckValue& table, double fallback) {
  return table["delay"] ? table["delay"].number() : fallback;
}

Wavelet read_ricker(const DeckValue& table) {
  table.allow_only({"type", "frequency", "delay"});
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
  table.allow_only({"type", "frequency", "cycles", "delay"});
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
          1,
          length / (2 * pi) * hann(frequency) * std::sin(pi * cycles)};
}

}  // namespace

Wavelet read_wavelet(const DeckValue& table, WaveletFiles& files) {
  if (!table.is_table()) {
    table.expected(R"(a table such as { type = "ricker", frequency = 15 })");
  }
  if (!table["type"]) {
    table.allow_only({"type", "frequency", "cycles", "file", "dataset", "interval", "delay"});
    if (table["file"]) {
      return read_sampled_wavelet(table, files);
    }
  }
  constexpr std::array readers{read_ricker, read_tone_burst};
  const std::size_t type = table["type"].choice({"ricker", "tone_burst", "file"});
  return type < readers.size() ? readers[type](table) : read_sampled_wavelet(table, files);
}

}  // namespace spillway::wave
