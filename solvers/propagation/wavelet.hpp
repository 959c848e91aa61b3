#pragma once

#include <cmath>
#include <functional>
#include <numbers>

#include "io/deck/deck.hpp"
#include "solvers/propagation/spectrum.hpp"

namespace spillway::propagation {

using Waveform = std::function<double(double time)>;  ///< Any thread may call it.

/// A waveform for each point of a source.
struct Channels {
  std::vector<Waveform> waveforms;        ///< Each peaks at 1, unless it is silent.
  std::vector<double> peaks;              ///< As they were recorded.
  std::vector<Triple<double>> positions;  ///< Empty if the file does not say.
  /// The same waveforms, without what steps of `dt` would alias.
  std::function<std::vector<Waveform>(double dt)> filtered_for;
};

struct Wavelet {
  Waveform at;
  Band band{};
  double onset = 0;   ///< Before this time, it is all but 0.
  double centre = 0;  ///< The mean time of its energy, and the standard deviation about that.
  double spread = 0;
  double reach = 0;    ///< From the centre, as far as it has a tenth of its peak.
  bool lasts = false;  ///< It has no end, and those three are of its beginning.
  double peak = 1;     ///< Where this is 0, it has no band.
  double integral = 0;
  /// With less than this part of the strongest source, it is a dead channel. By default that is
  /// where it is lost in rounding.
  double dead_below = 1e-5;
  /// The waveform without what steps of `dt` would alias, if that matters.
  std::function<std::optional<Waveform>(double dt)> filtered_for;
  /// For a formula: its band in a run that ends so long after a point's delay. It refuses one for
  /// which it has no value. Only warnings may depend on this.
  std::function<Band(double seconds)> band_until;

  /// If it has these, they are what its points send, and the rest describes them as a whole.
  std::optional<Channels> channels;

  /// Whether its integral is more than that `part` of its peak over its main angular frequency.
  bool has_integral(double part) const {
    return std::abs(integral) * 2 * std::numbers::pi * band.main > part * peak;
  }
};

class WaveletFile;

/// What has been read and analysed so far, by file, dataset and interval, since sources share
/// files.
using WaveletFiles =
    std::map<std::tuple<std::filesystem::path, std::string, double>, std::shared_ptr<WaveletFile>>;

Wavelet read_wavelet(const DeckValue& table, WaveletFiles& files);

}  // namespace spillway::propagation
