#include "solvers/propagation/samples.hpp"

#include <numeric>

namespace spillway::propagation {
namespace {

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

}  // namespace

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

}  // namespace spillway::propagation
