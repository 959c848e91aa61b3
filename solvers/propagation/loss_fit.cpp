#include "solvers/propagation/loss_fit.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace spillway::propagation {

Relaxation::Frequencies band_of_loss(const DeckValue& reference, const Sources& sources,
                                     const formula::Interval& references) {
  Relaxation::Frequencies band{HUGE_VAL, sources.shortest_period().main,
                               sources.widest_band().highest};
  for (const Wavelet* wavelet : sources.live_wavelets()) {
    const Band& own = wavelet->band;
    const double loudest = std::ranges::max(own.lines, {}, &SpectralLine::power).power;
    const auto heard = std::ranges::find_if(
        own.lines, [&](const SpectralLine& line) { return line.power >= 0.01 * loudest; });
    band.lowest = std::min({band.lowest, std::max(heard->frequency, own.highest / 16), own.main});
  }
  band.highest = std::max(band.highest, band.anchor);
  if (references.low == references.high && references.low >= band.lowest &&
      references.low <= band.highest) {
    band.anchor = references.low;
  }
  if (references.low == 0) {
    reference.note(
        fmt::format("is taken to be {:.6g} Hz, the sources' main frequency", band.anchor));
  } else if (references.low < band.lowest / 1000 || references.high > 1000 * band.highest) {
    reference.warn(fmt::format(
        "it is over 1000 times away from the sources' {:.4g} Hz; check that it is in Hz",
        band.anchor));
  }
  return band;
}

Relaxation fit_relaxation(const DeckValue& key, const Relaxation::Frequencies& band,
                          const std::vector<PowerLaw>& extremes, Relaxation::Kind kind,
                          Speeds& speeds) {
  Relaxation relaxation(key, band, extremes, kind);
  double speed_up = 1;
  for (const PowerLaw& law : extremes) {
    speed_up = std::max(speed_up,
                        1 / (law.velocity * std::sqrt(relaxation.medium_of(law).squared_slowness)));
  }
  speeds.fastest *= speed_up;
  const std::string fit = fmt::format(
      "{} relaxation term{} hold{} it to {} from {:.4g} to {:.4g} Hz", relaxation.terms(),
      relaxation.terms() == 1 ? "" : "s", relaxation.terms() == 1 ? "s" : "",
      format_percent(relaxation.error()), band.lowest, band.highest);
  if (relaxation.error() > 0.05) {
    key.warn(fit + ", and no better; run sources whose frequencies lie far apart one at a time");
  } else if (relaxation.terms() > 0) {
    key.note(fit);
  }
  return relaxation;
}

}  // namespace spillway::propagation
