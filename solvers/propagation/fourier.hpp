#pragma once

#include <complex>
#include <numbers>
#include <vector>

namespace spillway::propagation {

/// Stockham's FFT, with the sign exp(-i omega t). The length is a power of two.
template <class Real>
void fourier_transform(std::vector<std::complex<Real>>& values) {
  const std::size_t half = values.size() / 2;
  std::vector<std::complex<Real>> next(values.size());
  for (std::size_t stride = 1; stride <= half; stride *= 2) {
    for (std::size_t group = 0; group < half; group += stride) {
      const std::complex<Real> turn(std::polar(
          1.0, -std::numbers::pi * static_cast<double>(group) / static_cast<double>(half)));
      for (std::size_t i = group; i < group + stride; ++i) {
        next[group + i] = values[i] + values[i + half];
        next[group + i + stride] = (values[i] - values[i + half]) * turn;
      }
    }
    values.swap(next);
  }
}

}  // namespace spillway::propagation
