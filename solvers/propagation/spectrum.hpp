#pragma once

#include <vector>

namespace spillway::propagation {

/// The energy of a pulse near one frequency, in any unit.
struct SpectralLine {
  double frequency;
  double power;
};

using Spectrum = std::vector<SpectralLine>;

inline constexpr int spectral_lines = 48;

/// Evenly spaced lines, from a function that gives the amplitude at a frequency.
template <class Amplitude>
Spectrum spectrum_between(double lowest, double highest, const Amplitude& amplitude) {
  Spectrum lines;
  for (int line = 0; line < spectral_lines; ++line) {
    const double frequency = lowest + (line + 0.5) / spectral_lines * (highest - lowest);
    lines.push_back({frequency, amplitude(frequency) * amplitude(frequency)});
  }
  return lines;
}

/// In hertz; both above 0.
struct Band {
  double main;
  double highest;
  Spectrum lines;  ///< To a little above the highest.
};

/// Where a pulse's spectrum peaks, and where it last has 3% of that and stands clear of any noise.
/// Some sample must not be 0.
Band band_of(const std::vector<double>& samples, double interval);

}  // namespace spillway::propagation
