#include "solvers/propagation/trace_correction.hpp"

#include <cmath>

#include "io/formula/bounds.hpp"
#include "solvers/propagation/fourier.hpp"

namespace spillway::propagation {
namespace {

using std::numbers::pi;
using Complex = std::complex<double>;

/// A record that ended abruptly would ring.
constexpr Index faded_samples = 12;

/// The spectrum of some samples at any frequency, by Gaussian gridding of an FFT.
class FineSpectrum {
 public:
  explicit FineSpectrum(std::span<const double> samples)
      : centre_(std::ssize(samples) / 2), bins_(std::bit_ceil(2 * samples.size())) {
    for (Index sample = 0; sample < std::ssize(samples); ++sample) {
      const double away = static_cast<double>(sample - centre_) / static_cast<double>(size());
      bins_[wrap(sample - centre_, size())] = samples[sample] * std::sqrt(narrowness / pi) *
                                              std::exp(pi * pi * away * away / narrowness);
    }
    fourier_transform(bins_);
  }

  Index size() const { return std::ssize(bins_); }

  /// At so many radians a sample, times exp(i `phase`).
  Complex at(double frequency, double phase) const {
    const double place = frequency / (2 * pi) * static_cast<double>(size());
    const Index first = std::llround(place) - reach;
    const double away = static_cast<double>(first) - place;
    double weight = std::exp(-narrowness * away * away);
    double growth = std::exp(-narrowness * (2 * away + 1));
    Complex sum = 0;
    for (Index bin = first; bin <= first + 2 * reach; ++bin) {
      sum += weight * bins_[bin & (size() - 1)];
      weight *= growth;
      growth *= slowing_;
    }
    return sum * std::polar(1.0, phase - frequency * static_cast<double>(centre_));
  }

 private:
  static constexpr Index reach = 9;
  static constexpr double narrowness = 0.25;

  double slowing_ = std::exp(-2 * narrowness);
  Index centre_;
  std::vector<Complex> bins_;
};

/// From 1 at 0 to 0 at 1, smoothly.
double fade(double part) {
  return std::pow(std::cos(pi / 2 * std::clamp(part, 0.0, 1.0)), 2);
}

/// Of each live point's energy.
formula::Interval centre_times(const Sources& sources) {
  formula::Interval times{HUGE_VAL, -HUGE_VAL};
  for (const SourcePoint& point : sources.live) {
    const double time = sources.wavelets[point.wavelet].centre + point.delay;
    times = hull(times, {time, time});
  }
  return times;
}

}  // namespace

Index TraceCorrection::samples_beyond(Index steps) const {
  // The correction's kernel is an Airy function, whose width is the cube root of the steps.
  return faded_samples + std::llround(3 * std::cbrt(steps)) / steps_between_samples;
}

void TraceCorrection::operator()(std::span<double> trace) const {
  // Above these, in radians a step, the warp would stretch the record beyond its padding.
  constexpr double highest_kept = 1.4;
  constexpr double highest_passed = 2;
  const auto every = static_cast<double>(steps_between_samples);

  // An initial pressure begins abruptly, and would ring too.
  const double first = trace.front();
  for (double& value : trace) {
    value -= first;
  }
  for (Index sample = 1; sample <= faded_samples; ++sample) {
    trace[trace.size() - sample] *= fade(1 - static_cast<double>(sample) / (faded_samples + 1));
  }
  const FineSpectrum stepped(trace);
  const auto size = static_cast<double>(stepped.size());
  std::vector<Complex> exact(stepped.size());
  for (Index bin = 0; bin < stepped.size() / 2; ++bin) {
    const double wanted = 2 * pi * static_cast<double>(bin) / size / every;
    const double found = 2 * std::asin(std::min(wanted / 2, 1.0));
    const double kept = fade((found - highest_kept) / (highest_passed - highest_kept));
    if (found < highest_passed && found * every < pi) {
      // The conjugate makes a forward transform an inverse one.
      exact[bin] = (bin > 0 ? 2 : 1) * kept / size *
                   std::conj(stepped.at(found * every, (found - wanted) * middle_time / dt));
    }
  }
  fourier_transform(exact);
  for (std::size_t sample = 0; sample < trace.size(); ++sample) {
    trace[sample] = first == 0 ? exact[sample].real() : first + exact[sample].real();
  }
}

double middle_time(const Sources& sources) {
  return centre_times(sources).middle();
}

double uncorrected_error(const Sources& sources, double dt, double Wavelet::*width) {
  const double middle = middle_time(sources);
  std::vector<double> farthest(sources.wavelets.size(), -1);
  for (const SourcePoint& point : sources.live) {
    const Wavelet& wavelet = sources.wavelets[point.wavelet];
    if (wavelet.lasts) {
      return HUGE_VAL;
    }
    const double away =
        std::hypot(wavelet.centre + point.delay - middle, width != nullptr ? wavelet.*width : 0);
    farthest[point.wavelet] = std::max(farthest[point.wavelet], away);
  }
  double worst = 0;
  for (std::size_t i = 0; i < farthest.size(); ++i) {
    double power = 0;
    double error = 0;
    for (const SpectralLine& line : sources.wavelets[i].band.lines) {
      const double omega = 2 * pi * line.frequency;
      power += line.power;
      error += line.power * std::pow(omega * farthest[i] * std::pow(omega * dt, 2) / 24, 2);
    }
    worst = farthest[i] >= 0 ? std::max(worst, std::sqrt(error / power)) : worst;
  }
  return worst;
}

}  // namespace spillway::propagation
