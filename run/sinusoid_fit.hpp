#pragma once

#include <complex>
#include <span>

#include "solvers/sections/clock.hpp"

namespace spillway {

/// cos(2 pi f t), sin(2 pi f t) and 1.
Triple<double> sinusoid_terms(double frequency, double time);

/// The least-squares fit of A cos(2 pi f t + phi), and perhaps of a mean, to a value at each of
/// some steps. Unlike a Fourier sum, it is exact for a sinusoid over any length of time.
class SinusoidFit {
 public:
  SinusoidFit(const Clock& clock, Range steps, double frequency, bool with_mean);

  /// A exp(i phi), from the sums of the values times each of the terms.
  std::complex<double> operator()(std::span<const double> sums) const;

 private:
  std::array<Triple<double>, 2> inverse_{};  ///< The normal equations' first two rows, inverted.
};

}  // namespace spillway
