#include "solvers/wave/sampled_wavelet.hpp"

#include <cmath>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/table/number_table.hpp"
#include "solvers/sections/input_volume.hpp"
#include "solvers/wave/interpolation.hpp"
#include "solvers/wave/spectrum.hpp"

namespace spillway::wave {

struct Samples {
  std::span<const double> values;
  std::shared_ptr<const void> owner;  ///< Of those.
  double start;
  double interval;

  double time(std::size_t sample) const { return start + static_cast<double>(sample) * interval; }

  double at(double when) const {
    const double index = (when - start) / interval;
    double sum = 0;
    if (index > -sinc_radius && index < static_cast<double>(values.size()) + sinc_radius) {
      for (const CellWeight& part : sinc_weights(index)) {
        sum +=
            Range{0, std::ssize(values)}.contains(part.cell) ? part.weight * values[part.cell] : 0;
      }
    }
    return sum;
  }
};

namespace {

bool holds_array(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".npy" || extension == ".h5" || extension == ".hdf5";
}

WaveletTable read_samples(const DeckValue& table) {
  const DeckValue file = table["file"];
  if (!holds_array(file.text())) {
    WaveletTable found = file.blame([&] { return read_wavelet_table(file.input_path()); });
    for (const std::string& warning : found.warnings) {
      file.warn(warning);
    }
    return found;
  }
  constexpr Index most_samples = 4'000'000;
  const std::unique_ptr<Volume> volume = open_input(table, InputRole::wavelet).values;
  const Triple<Index> shape = volume->shape();
  const Index longest = std::max({shape[0], shape[1], shape[2]});
  if (cell_count(shape) != longest || longest > most_samples) {
    file.refuse(fmt::format("holds {} values; give one row of at most {} amplitudes",
                            format_shape(shape), most_samples));
  }
  std::vector<double> amplitudes(longest);
  file.blame([&] { volume->read({{0, shape[1]}, {0, shape[2]}}, amplitudes); });
  return {{}, std::move(amplitudes)};
}

double read_sample_interval(const DeckValue& table, const std::vector<double>& times) {
  const DeckValue key = table["interval"];
  if (times.empty()) {
    if (!key) {
      key.refuse("missing, and the file has no times; give the seconds between its samples");
    }
    return key.positive();
  }
  const double interval = (times.back() - times.front()) / static_cast<double>(times.size() - 1);
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (std::abs((times[i] - times.front()) / interval - static_cast<double>(i)) > 0.05) {
      table["file"].refuse(fmt::format(
          "its times are uneven, from {} s on; resample it, or write them with more digits",
          times[i]));
    }
  }
  if (key && std::abs(key.positive() / interval - 1) > 1e-3) {
    key.refuse(fmt::format("the file's times are {:.6g} s apart; remove this key", interval));
  }
  return interval;
}

Waveform waveform_of(Samples samples) {
  return [samples = std::move(samples)](double time) { return samples.at(time); };
}

/// Spreads each sample over the steps around it. That is a low-pass filter which keeps the
/// integral.
Samples coarsened(const Samples& fine, double dt) {
  const double start = (std::floor(fine.start / dt) - sinc_radius - 1) * dt;
  const auto index_of = [&](std::size_t sample) {
    return (fine.start - start + static_cast<double>(sample) * fine.interval) / dt;
  };
  const auto values = std::make_shared<std::vector<double>>(
      static_cast<std::size_t>(index_of(fine.values.size())) + sinc_radius + 2);
  for (std::size_t sample = 0; sample < fine.values.size(); ++sample) {
    for (const CellWeight& part : sinc_weights(index_of(sample))) {
      values->at(part.cell) += part.weight * fine.interval / dt * fine.values[sample];
    }
  }
  return {*values, values, start, dt};
}

struct Filtering {
  std::optional<Waveform> waveform;  ///< None where aliasing does no harm.
  bool is_clear = true;              ///< Whether it would do none at any other delay either.
};

Filtering filtered(const Samples& fine, double dt) {
  constexpr double harmless = 3e-3;
  if (dt <= fine.interval * (1 + 1e-9)) {
    return {};
  }
  Samples coarse = coarsened(fine, dt);
  double size = 0;
  double aliased = 0;
  for (std::size_t step = 0; step < coarse.values.size(); ++step) {
    size = std::hypot(size, coarse.values[step]);
    aliased = std::hypot(aliased, coarse.values[step] - fine.at(coarse.time(step)));
  }
  if (aliased <= harmless * size) {
    return {std::nullopt, aliased <= harmless / 10 * size};
  }
  return {waveform_of(std::move(coarse)), false};
}

/// Sets when its energy comes. A quiet tail counts, since it may be long.
void find_times(const Samples& samples, Wavelet& wavelet) {
  const double loudest =
      std::abs(std::ranges::max(samples.values, {}, [](double value) { return std::abs(value); }));
  double energy = 0;
  double first_moment = 0;
  double second_moment = 0;
  std::pair<double, double> loud{HUGE_VAL, 0};
  for (std::size_t sample = 0; sample < samples.values.size(); ++sample) {
    const double power = std::pow(samples.values[sample] / loudest, 2);
    if (power > 0.01) {
      loud = {std::min(loud.first, samples.time(sample)), samples.time(sample)};
    }
    energy += power;
    first_moment += power * static_cast<double>(sample);
    second_moment += power * std::pow(static_cast<double>(sample), 2);
  }
  const double mean = first_moment / energy;
  wavelet.centre = samples.start + mean * samples.interval;
  wavelet.spread =
      std::sqrt(std::max(second_moment / energy - mean * mean, 0.0)) * samples.interval;
  wavelet.reach =
      std::max({wavelet.centre - loud.first, loud.second - wavelet.centre, wavelet.spread});
}

/// Whether it is as loud throughout, as hiss and hum are.
bool is_steady(std::span<const double> values, double peak) {
  constexpr int parts = 8;
  constexpr double most_ratio = 25;
  std::array<double, parts> energies{};
  for (std::size_t sample = 0; sample < values.size(); ++sample) {
    energies[sample * parts / values.size()] += std::pow(values[sample] / peak, 2);
  }
  return std::ranges::max(energies) < most_ratio * std::ranges::min(energies);
}

/// Sets the rest of a wavelet that has its peak and band.
void describe(const Samples& samples, Wavelet& wavelet) {
  const std::span<const double> values = samples.values;
  wavelet.integral = samples.interval * std::accumulate(values.begin(), values.end(), 0.0);
  if (wavelet.band.highest * samples.interval > 0.45) {
    wavelet.dead_below = 2e-2;  // It is white noise.
  } else if (is_steady(values, wavelet.peak)) {
    wavelet.dead_below = 2e-3;  // It may yet be a sweep or a tone.
  }
  const auto first_heard = std::ranges::find_if(
      values, [&](double value) { return std::abs(value) > 0.01 * wavelet.peak; });
  wavelet.onset = samples.time(first_heard - values.begin());
  // Noise above the band reaches no receiver.
  const double enough = 1 / (3 * wavelet.band.highest);
  find_times(enough > samples.interval ? coarsened(samples, enough) : samples, wavelet);
}

}  // namespace

/// A file's samples, as the first source that names it has them.
class WaveletFile {
 public:
  WaveletFile(const DeckValue& table, double delay) : delay_(delay) {
    const auto file = std::make_shared<const WaveletTable>(read_samples(table));
    double largest = 0;
    for (const double sample : file->amplitudes) {
      largest = std::isfinite(sample) ? std::max(largest, std::abs(sample)) : HUGE_VAL;
    }
    if (file->amplitudes.size() < 2 || !std::isfinite(largest)) {
      table["file"].refuse("give at least two amplitudes, all finite");
    }
    first_time_ = file->times.empty() ? 0 : file->times.front();
    samples_ = {file->amplitudes, file, delay + first_time_,
                read_sample_interval(table, file->times)};
    described_.peak = largest;
    if (largest > 0) {
      described_.band = band_of(file->amplitudes, samples_.interval);
      describe(samples_, described_);
    }
  }

  /// It has no filter.
  Wavelet delayed_by(double delay) const {
    Wavelet wavelet = described_;
    wavelet.at = waveform_of(samples_at(delay));
    wavelet.onset += delay - delay_;
    wavelet.centre += delay - delay_;
    return wavelet;
  }

  std::optional<Waveform> filtered_for(double dt, double delay) {
    if (!needs_no_filter_.contains(dt) && !filtered_.contains({dt, delay})) {
      const Filtering found = filtered(samples_at(delay), dt);
      filtered_[{dt, delay}] = found.waveform;
      if (found.is_clear) {
        needs_no_filter_.insert(dt);
      }
    }
    return filtered_[{dt, delay}];
  }

 private:
  Samples samples_at(double delay) const {
    return {samples_.values, samples_.owner, delay + first_time_, samples_.interval};
  }

  double delay_;
  double first_time_ = 0;
  Samples samples_{};
  Wavelet described_;
  std::set<double> needs_no_filter_;                                       ///< At these steps.
  std::map<std::pair<double, double>, std::optional<Waveform>> filtered_;  ///< By step and delay.
};

Wavelet read_sampled_wavelet(const DeckValue& table, WaveletFiles& files) {
  KeyList keys{"type", "file", "interval", "delay"};
  if (holds_array(table["file"].text())) {
    keys.emplace_back("dataset");
  }
  table.allow_only(keys);
  const double delay = table["delay"] ? table["delay"].number() : 0;
  std::shared_ptr<WaveletFile>& file =
      files[{table["file"].input_path().lexically_normal(),
             table["dataset"] ? table["dataset"].text() : "",
             table["interval"] ? table["interval"].positive() : 0}];
  if (!file) {
    file = std::make_shared<WaveletFile>(table, delay);
  }
  Wavelet wavelet = file->delayed_by(delay);
  if (wavelet.peak > 0) {
    wavelet.filtered_for = [file, delay](double dt) { return file->filtered_for(dt, delay); };
  }
  return wavelet;
}

}  // namespace spillway::wave
