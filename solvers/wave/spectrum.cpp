#include "solvers/wave/spectrum.hpp"

#include <algorithm>
#include <bit>

#include "solvers/wave/fourier.hpp"

namespace spillway::wave {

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
  while (std::abs(*last) < 0.03F * std::abs(*peak)) {
    --last;
  }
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

}  // namespace spillway::wave
