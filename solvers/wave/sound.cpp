#include "solvers/wave/sound.hpp"

#include "solvers/propagation/nearby_sources.hpp"
#include "solvers/wave/near_field.hpp"

namespace spillway::wave {
namespace {

/// There is none unless all the radiators that have a focus share it, to a tenth of its distance.
std::optional<Aim> aim_of(const Radiators& radiators) {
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
  const bool agree = std::ranges::all_of(aimed, [&](const Radiator* one) {
    return length_of(*one->focus - aim.focus) < aim.distance / 10;
  });
  return agree ? std::optional(aim) : std::nullopt;
}

}  // namespace

Sound sound_of(const Settings& settings, const Levels& levels, const std::optional<Loss>& loss) {
  const Sources& sources = settings.sources;
  const auto wavelet_of = [&](const SourcePoint& point) -> const Wavelet& {
    return sources.wavelets[point.wavelet];
  };
  const double main = sources.shortest_period().main;
  const auto is_tone = [&](const Wavelet& wavelet) {
    return wavelet.lasts && wavelet.band.lines.size() == 1 && wavelet.band.main == main;
  };
  Sound sound{.before = levels.next,
              .lasts = std::ranges::any_of(sources.live, &Wavelet::lasts, wavelet_of),
              .tone = std::ranges::all_of(sources.live, is_tone, wavelet_of) ? std::optional(main)
                                                                             : std::nullopt,
              .aim = aim_of(settings.radiators)};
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
  } else if (settings.ranges.is_in_grams(settings.speeds)) {
    sound.why_no_heating =
        "heating depends on the density, which looks like g/cm^3; multiply it by 1000";
  } else {
    sound.heating = loss->heating(levels, settings.ranges.density.low);
  }
  return sound;
}

}  // namespace spillway::wave
