#include "solvers/wave/wake.hpp"

#include <numbers>

#include "solvers/propagation/layer_choice.hpp"

namespace spillway::wave {
namespace {

/// Whether a short wavelet's integral is lopsided, as that of one or two cycles of a sine is. In 1D
/// that integral is the field, whose lowest frequencies usual layers would return.
bool is_lopsided(const Wavelet& wavelet) {
  constexpr int samples = 512;
  constexpr double short_periods = 4;
  constexpr double returns_three_percent = 2.1;
  const double frequency = wavelet.band.main;
  if (wavelet.reach * frequency > short_periods) {
    return false;
  }
  const double interval = 4 * wavelet.reach / samples;
  double moment = 0;
  for (int sample = -samples / 2; sample <= samples / 2; ++sample) {
    moment += sample * interval * wavelet.at(wavelet.centre + sample * interval) * interval;
  }
  return std::abs(moment) * std::pow(2 * std::numbers::pi * frequency, 2) >
         returns_three_percent * wavelet.peak * std::sqrt(wavelet.spread * frequency);
}

/// Whether a wavelet's integral leaves a wake, as it does in 1D and 2D. That has very low
/// frequencies.
bool leaves_wake(const Settings& settings) {
  const int dimensions = settings.domain.grid.dimensions();
  const double notable = dimensions == 1 ? 0.03 : 0.3;
  std::vector<bool> seen(settings.sources.wavelets.size(), dimensions == 3);
  for (const SourcePoint& point : settings.sources.live) {
    const Wavelet& wavelet = settings.sources.wavelets[point.wavelet];
    if (!seen[point.wavelet] &&
        (wavelet.has_integral(notable) || (dimensions == 1 && is_lopsided(wavelet)))) {
      return true;
    }
    seen[point.wavelet] = true;
  }
  return false;
}

/// Whether the deck states a layer so steep that slow modes would grow in it, if it were tuned to a
/// wake.
bool has_thin_layer(const DeckValue& boundary, const Settings& settings) {
  const Index gentle =
      settings.domain.grid.dimensions() == 1 ? 64 : (settings.radius == 1 ? 24 : 16);
  return std::ranges::any_of(std::array{0, 1, 2, 3, 4, 5}, [&](int face) {
    return thickness_key(boundary, face) &&
           Range{1, gentle}.contains(settings.domain.faces[face].thickness);
  });
}

/// A 1D wake lasts for ever. In 2D it fades, and too low a frequency would let the layers drift.
double choose_frequency(const DeckValue& boundary, const Settings& settings, bool wake) {
  double of_any = HUGE_VAL;
  for (const Wavelet& wavelet : settings.sources.wavelets) {
    of_any = wavelet.peak > 0 ? std::min(of_any, wavelet.band.main) : of_any;
  }
  double for_wake = settings.domain.grid.dimensions() == 1 ? 1e-9 : 0.03;
  if ((settings.initial || settings.is_dense()) && has_thin_layer(boundary, settings)) {
    for_wake = std::min(0.3 * settings.speeds.fastest / settings.speeds.slowest, 1.0);
  }
  return boundary["frequency"].choose(
      settings.sources.longest_period().main * (wake ? for_wake : 1), of_any);
}

}  // namespace

double fit_layers_to_wake(const DeckValue& deck, Settings& settings) {
  const bool wake = leaves_wake(settings);
  settings.layers.frequency = choose_frequency(deck["boundary"], settings, wake);
  // A steep layer lets a lasting wake drift, and in 1D a gentle one costs next to nothing.
  return fit_layers(deck, settings, settings.domain.grid.dimensions() == 1 && wake);
}

}  // namespace spillway::wave
