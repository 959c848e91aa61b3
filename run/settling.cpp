#include "run/settling.hpp"

#include <numbers>
#include <numeric>

#include <fmt/format.h>

#include "core/text.hpp"
#include "run/extract.hpp"

namespace spillway {
namespace {

double sum_of(LoadedGrid& grid, const Quantity& quantity, const Selection& cells) {
  double own = 0;
  extract<double>(grid, quantity, cells, [&](Index /*first*/, std::span<const double> values) {
    own = std::accumulate(values.begin(), values.end(), own);
  });
  const std::vector<double> all = grid.engine().ranks().values(own);
  return std::accumulate(all.begin(), all.end(), 0.0);
}

}  // namespace

std::optional<std::string> doubt_of_settling(const Statistic& statistic, LoadedGrid& grid,
                                             Index last_step) {
  constexpr double settled = 0.03;
  const Equation& equation = grid.equation();
  const StatisticSpec& spec = statistic.spec();
  // A fit to the whole of a pulse gives its spectrum, and is not meant to match its end.
  if (spec.frequency == 0 || (!equation.sound->lasts && spec.first_step == 0)) {
    return std::nullopt;
  }
  const Clock& clock = equation.clock;
  const SinusoidFit fit = statistic.fit(last_step);
  const Triple<double> now = sinusoid_terms(spec.frequency, clock.sample_time(last_step));
  const Triple<double> turn = sinusoid_terms(spec.frequency, clock.dt);
  Quantity squares{.parts = statistic.kept(),
                   .value = [&](auto sums) { return std::norm(fit(sums)); }};
  const double fitted = sum_of(grid, squares, spec.cells);
  // Two steps in a row give the amplitude and phase that a cell has at the end.
  squares.parts.insert(squares.parts.end(), {spec.field, equation.sound->before});
  squares.value = [&](auto stored) {
    const std::complex<double> last(stored[2], (stored[3] - stored[2] * turn[0]) / turn[1]);
    return std::norm(last - fit(stored.first(2)) * std::complex(now[0], now[1]));
  };
  const double missed = sum_of(grid, squares, spec.cells);
  if (fitted == 0) {
    return "no wave had reached its cells by the end; run for longer, and start it once the field "
           "has settled";
  }
  const double part = std::sqrt(missed / fitted);
  if (part <= settled) {
    return std::nullopt;
  }
  return fmt::format(
      "the field had not settled: at the end it is {} away from the sinusoid that was fitted from "
      "{:.4g} s on; {}",
      format_percent(std::min(part, 1.0)), clock.time(spec.first_step),
      equation.sound->lasts
          ? "raise both start and time.end, and check that frequency is the sources' only one"
          : R"(the sources come to an end, so use a wavelet of type "sine", or start = 0 for a pulse's spectrum)");
}

}  // namespace spillway
