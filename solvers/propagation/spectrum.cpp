#include "solvers/propagation/spectrum.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "solvers/propagation/fourier.hpp"

namespace spillway::propagation {
namespace {

using Bins = std::span<const std::complex<float>>;

float median_of(Bins bins) {
  std::vector<float> sizes(bins.size());
  std::ranges::transform(bins, sizes.begin(), [](auto bin) { return std::abs(bin); });
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, middle);
  return *middle;
}

/// The size that noise does not reach, if the `bins` end in a level floor far below their `peak`.
float above_noise(Bins bins, float peak) {
  constexpr std::size_t fewest = 64;
  const std::size_t quarter = bins.size() / 4;
  if (quarter < fewest) {
    return 0;
  }
  const float floor = median_of(bins.subspan(2 * quarter, quarter));
  const bool level = median_of(bins.subspan(quarter, quarter)) < 1.15F * floor;
  return level && peak > 10 * floor ? 5 * floor : 0;
}

}  // namespace

Band band_of(const std::vector<double>& samples, double interval) {
  constexpr std::size_t longest_padded = std::size_t{1} << 20;
  const auto smaller = [](auto a, auto b) { return std::abs(a) < std::abs(b); };
  const double largest = *std::max_element(samples.begin(), samples.end(), smaller);
  std::vector<std::complex<float>> spectrum(
      std::bit_ceil(std::max(samples.size(), std::min(32 * samples.size(), longest_padded))));
  std::transform(samples.begin(), samples.end(), spectrum.begin(),
                 [largest](double sample) { return static_cast<float>(sample / largest); });
  fourier_transform(spectrum);

  auto last = spectrum.begin() + std::ssize(spectrum) / 2;
  const auto peak = std::max_element(spectrum.begin(), last + 1, smaller);
  const auto skip_below = [&](float size) {
    while (std::abs(*last) < size) {
      --last;
    }
  };
  skip_below(0.03F * std::abs(*peak));
  skip_below(above_noise({spectrum.begin(), last}, std::abs(*peak)));
  const auto frequency = [&](auto bin) {
    return std::max(static_cast<double>(bin - spectrum.begin()), 1.0) /
           static_cast<double>(spectrum.size());
  };
  const double bin_width = 1 / (interval * static_cast<double>(spectrum.size()));
  const std::ptrdiff_t bins =
      std::min((last - spectrum.begin() + 1) * 5 / 4, std::ssize(spectrum) / 2);
  Spectrum lines(spectral_lines);
  for (std::ptrdiff_t bin = 0; bin < bins; ++bin) {
    SpectralLine& line = lines[bin * spectral_lines / bins];
    line.power += std::norm(spectrum[bin]);
    line.frequency +=
        std::norm(spectrum[bin]) * std::max(static_cast<double>(bin), 0.5) * bin_width;
  }
  std::erase_if(lines, [](const SpectralLine& line) { return line.power == 0; });
  for (SpectralLine& line : lines) {
    line.frequency /= line.power;
  }
  // A pulse of one sign peaks at 0.
  return {std::max(frequency(peak), frequency(last) / 3) / interval, frequency(last) / interval,
          std::move(lines)};
}

}  // namespace spillway::propagation
