#pragma once

#include <span>

#include "solvers/propagation/sinc.hpp"
#include "solvers/propagation/wavelet.hpp"

namespace spillway::propagation {

/// A waveform at even times.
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

inline Waveform waveform_of(Samples samples) {
  return [samples = std::move(samples)](double time) { return samples.at(time); };
}

/// Spreads each sample over the steps around it. That is a low-pass filter which keeps the
/// integral.
Samples coarsened(const Samples& fine, double dt);

/// Sets the times and the integral of a wavelet that has its peak and band.
void describe(const Samples& samples, Wavelet& wavelet);

}  // namespace spillway::propagation
