#include "solvers/wave/sound.hpp"

#include <complex>

#include "solvers/propagation/nearby_sources.hpp"
#include "solvers/wave/near_field.hpp"

namespace spillway::wave {
namespace {

/// There is none unless all the radiators that have a focus share it, to a tenth of its distance.
std::optional<Aim> aim_of(const Radiators& radiators, const Sources& sources) {
  std::vector<const Radiator*> aimed;
  for (const auto& [point, radiator] : radiators) {
    if (radiator.focus) {
      aimed.push_back(&radiator);
    }
  }
  if (aimed.empty()) {
    return std::nullopt;
  }
  Aim aim{{}, *aimed.front()->focus, HUGE_VAL};
  for (const Radiator* radiator : aimed) {
    aim.from = aim.from + 1 / static_cast<double>(aimed.size()) * radiator->apex;
    aim.distance = std::min(aim.distance, length_of(aim.focus - radiator->apex));
  }
  aim.is_steered = std::ranges::any_of(sources.points, [&](const SourcePoint& point) {
    return point.delay != sources.points.front().delay || sources.wavelets[point.wavelet].channels;
  });
  const bool agree = std::ranges::all_of(aimed, [&](const Radiator* one) {
    return length_of(*one->focus - aim.focus) < aim.distance / 10;
  });
  return agree ? std::optional(aim) : std::nullopt;
}

/// Whether a wavelet ends as a sinusoid of that frequency, as a sine does and a formula may.
bool becomes_tone(const Wavelet& wavelet, double frequency) {
  constexpr int samples = 40;
  if (!wavelet.lasts || wavelet.band.main != frequency) {
    return false;
  }
  const double late = wavelet.centre + wavelet.reach + 64 / frequency;
  const auto at = [&](double periods) { return wavelet.at(late + periods / frequency); };
  const std::complex<double> first(at(0), at(0.25));
  for (int sample = 1; sample <= samples; ++sample) {
    const double periods = 0.137 * sample * sample;
    if (!(std::abs(at(periods) -
                   (first * std::polar(1.0, -2 * std::numbers::pi * periods)).real()) <=
          1e-3 * std::abs(first))) {
      return false;
    }
  }
  return std::abs(first) > 0;
}

}  // namespace

Sound sound_of(const Settings& settings, const Levels& levels, const std::optional<Loss>& loss) {
  const Sources& sources = settings.sources;
  const std::vector<const Wavelet*> sent = sources.live_wavelets();
  const double main = sources.shortest_period().main;
  const bool is_tone =
      std::ranges::all_of(sent, [main](const Wavelet* one) { return becomes_tone(*one, main); });
  Sound sound{.before = levels.next,
              .lasts = std::ranges::any_of(sent, &Wavelet::lasts),
              .tone = is_tone ? std::optional(main) : std::nullopt,
              .aim = aim_of(settings.radiators, sources)};
  sound.is_by_source = [&settings, nearby = std::shared_ptr<NearbySources>()](
                           const Triple<double>& position) mutable {
    nearby = nearby ? nearby : std::make_shared<NearbySources>(settings, source_spread);
    return !nearby->around(position).empty() ||
           distance_from_radiators(settings, position) < surface_spread;
  };
  if (!loss) {
    sound.why_no_heating = "nothing absorbs the waves; give the medium absorption_db_per_cm or q";
  } else if (!settings.medium.density_key) {
    sound.why_no_heating = "heating depends on the density; give the medium one, in kg/m^3";
  } else if (is_in_grams(settings.ranges.density, settings.speeds)) {
    sound.why_no_heating =
        "heating depends on the density, which looks like g/cm^3; multiply it by 1000";
  } else {
    sound.heating = loss->heating(levels, settings.ranges.density.low);
  }
  return sound;
}

}  // namespace spillway::wave
