#include "solvers/propagation/sampled_wavelet.hpp"

#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/table/number_table.hpp"
#include "io/volume/lent_array.hpp"
#include "solvers/propagation/keys.hpp"
#include "solvers/propagation/samples.hpp"
#include "solvers/sections/input_volume.hpp"

namespace spillway::propagation {

namespace {

bool holds_array(const DeckValue& file) {
  const std::string extension = lower_case(std::filesystem::path(file.text()).extension().string());
  return file.lent_array() || extension == ".npy" || extension == ".h5" || extension == ".hdf5";
}

/// The coordinates along a lent array of so many samples, if it has any.
std::vector<double> lent_times(const DeckValue& file, Index samples) {
  const std::shared_ptr<const LentArray> array = file.lent_array();
  for (std::size_t i = 0; array && i < array->dimensions.size(); ++i) {
    const LentArray::Dimension& along = array->dimensions[i];
    if (!along.coordinates || samples < 2 || std::cmp_not_equal(array->extents[i], samples)) {
      continue;
    }
    std::vector<double> times =
        file.blame([&] { return values_of(file.text(), along.coordinates); });
    const std::string unit = lower_case(along.attributes.text("units").value_or("s"));
    if ((unit != "s" && !unit.starts_with("sec")) || !(times.back() > times.front()) ||
        !std::ranges::all_of(times, [](double time) { return std::isfinite(time); })) {
      file.refuse(fmt::format("its coordinate {} must rise, and be in seconds; convert or drop it",
                              along.name));
    }
    return times;
  }
  return {};
}

WaveletTable read_samples(const DeckValue& table) {
  const DeckValue file = table["file"];
  if (!holds_array(file)) {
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
  return {lent_times(file, longest), std::move(amplitudes)};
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
  Schema keys = wavelet_keys().of_type("file");
  if (!holds_array(table["file"])) {
    std::erase_if(keys.keys, [](const Key& key) { return key.name == "dataset"; });
  }
  table.allow_only(keys);
  const double delay = table["delay"] ? table["delay"].number() : 0;
  std::shared_ptr<WaveletFile>& file =
      files[{std::filesystem::path(table["file"].text()).lexically_normal(),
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

}  // namespace spillway::propagation
