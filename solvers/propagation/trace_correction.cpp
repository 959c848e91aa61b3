#include "solvers/propagation/trace_correction.hpp"

#include <cmath>
#include <numeric>

#include "io/formula/bounds.hpp"
#include "solvers/propagation/fourier.hpp"

namespace spillway::propagation {
namespace {

using std::numbers::pi;
using Complex = std::complex<double>;

/// A record that ended abruptly would ring.
constexpr Index faded_samples = 12;

/// The spectrum of some samples at any frequency, by Gaussian gridding of an FFT.
class Gridding {
 public:
  explicit Gridding(std::size_t samples)
      : centre_(static_cast<Index>(samples / 2)),
        size_(static_cast<Index>(std::bit_ceil(2 * samples))) {}

  Index size() const { return size_; }
  /// Where a sample goes before the FFT.
  Index bin_of(Index sample) const { return wrap(sample - centre_, size_); }
  double weighted(double value, Index sample) const {
    const double away = static_cast<double>(sample - centre_) / static_cast<double>(size_);
    return value * std::sqrt(narrowness / pi) * std::exp(pi * pi * away * away / narrowness);
  }

  /// Calls `visit(bin, weight)` for the bins whose sum is the spectrum at so many radians a sample.
  template <class Visit>
  void around(double frequency, const Visit& visit) const {
    const double place = frequency / (2 * pi) * static_cast<double>(size_);
    const Index first = std::llround(place) - reach;
    const double away = static_cast<double>(first) - place;
    double weight = std::exp(-narrowness * away * away);
    double growth = std::exp(-narrowness * (2 * away + 1));
    for (Index bin = first; bin <= first + 2 * reach; ++bin) {
      visit(bin & (size_ - 1), weight);
      weight *= growth;
      growth *= slowing_;
    }
  }

  /// What that sum is still to be multiplied by, times exp(i `phase`).
  Complex turn(double frequency, double phase) const {
    return std::polar(1.0, phase - frequency * static_cast<double>(centre_));
  }

 private:
  static constexpr Index reach = 9;
  static constexpr double narrowness = 0.25;

  double slowing_ = std::exp(-2 * narrowness);
  Index centre_;
  Index size_;
};

/// From 1 at 0 to 0 at 1, smoothly.
double fade(double part) {
  return std::pow(std::cos(pi / 2 * std::clamp(part, 0.0, 1.0)), 2);
}

void fade_end(std::span<double> trace) {
  for (Index sample = 1; sample <= faded_samples; ++sample) {
    trace[trace.size() - sample] *= fade(1 - static_cast<double>(sample) / (faded_samples + 1));
  }
}

/// Calls `visit(bin, frequency, gain, turn)` for each bin of the corrected spectrum. That is the
/// gain times the stepped spectrum at that frequency.
template <class Visit>
void for_each_line(const TraceCorrection& correction, const Gridding& gridding,
                   const Visit& visit) {
  // Above these, in radians a step, the warp would stretch the record beyond its padding.
  constexpr double highest_kept = 1.4;
  constexpr double highest_passed = 2;
  const auto every = static_cast<double>(correction.steps_between_samples);
  const auto size = static_cast<double>(gridding.size());
  for (Index bin = 0; bin < gridding.size() / 2; ++bin) {
    const double wanted = 2 * pi * static_cast<double>(bin) / size / every;
    const double found = 2 * std::asin(std::min(wanted / 2, 1.0));
    const double kept = fade((found - highest_kept) / (highest_passed - highest_kept));
    if (found < highest_passed && found * every < pi) {
      visit(
          bin, found * every, (bin > 0 ? 2 : 1) * kept / size,
          gridding.turn(found * every, (found - wanted) * correction.middle_time / correction.dt));
    }
  }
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
  // An initial pressure begins abruptly, and would ring too.
  const double first = trace.front();
  for (double& value : trace) {
    value -= first;
  }
  fade_end(trace);
  const Gridding gridding(trace.size());
  std::vector<Complex> stepped(gridding.size());
  for (Index sample = 0; sample < std::ssize(trace); ++sample) {
    stepped[gridding.bin_of(sample)] = gridding.weighted(trace[sample], sample);
  }
  fourier_transform(stepped);
  std::vector<Complex> exact(gridding.size());
  for_each_line(*this, gridding, [&](Index bin, double frequency, double gain, Complex turn) {
    Complex sum = 0;
    gridding.around(frequency, [&](Index near, double weight) { sum += weight * stepped[near]; });
    exact[bin] =
        gain * std::conj(sum * turn);  // The conjugate makes a forward transform an inverse one.
  });
  fourier_transform(exact);
  for (std::size_t sample = 0; sample < trace.size(); ++sample) {
    trace[sample] = first == 0 ? exact[sample].real() : first + exact[sample].real();
  }
}

void TraceCorrection::transposed(std::span<double> trace) const {
  const auto sum = [&] { return std::accumulate(trace.begin(), trace.end(), 0.0); };
  const double by_first = sum();
  const Gridding gridding(trace.size());
  std::vector<Complex> exact(gridding.size());
  std::ranges::copy(trace, exact.begin());
  fourier_transform(exact);
  std::vector<Complex> stepped(gridding.size());
  for_each_line(*this, gridding, [&](Index bin, double frequency, double gain, Complex turn) {
    const Complex line = gain * std::conj(exact[bin]) * turn;
    gridding.around(frequency, [&](Index near, double weight) { stepped[near] += weight * line; });
  });
  fourier_transform(stepped);
  for (Index sample = 0; sample < std::ssize(trace); ++sample) {
    trace[sample] = gridding.weighted(stepped[gridding.bin_of(sample)].real(), sample);
  }
  fade_end(trace);
  trace.front() += by_first - sum();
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
