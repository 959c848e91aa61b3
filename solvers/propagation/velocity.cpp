#include "solvers/propagation/velocity.hpp"

#include <fmt/format.h>

namespace spillway::propagation {

Speeds census_of_speeds(const DeckValue& key, Volume& samples, const Grid& model, Ranks& ranks) {
  Speeds speeds{.sketch = VelocitySketch(model)};
  const Census own = key.blame([&] {
    return census_of(samples, ranks.portion(),
                     std::bind_front(&VelocitySketch::take, &speeds.sketch));
  });
  speeds.slowest = ranks.least(own.min);
  speeds.fastest = ranks.most(own.max);
  speeds.sketch.join(ranks);
  return speeds;
}

void warn_of_units(const DeckValue& key, double fastest) {
  constexpr double slower_than_any_gas = 20;
  constexpr double faster_than_diamond = 20'000;
  if (fastest < slower_than_any_gas) {
    key.warn(fmt::format("the fastest is {:.4g} m/s, which looks like km/s; multiply by 1000{}",
                         fastest, key.is_table() ? ", with scale = 1000 beside the file" : ""));
  } else if (fastest > faster_than_diamond) {
    key.warn(
        fmt::format("the fastest is {:.4g} m/s, more than in any solid; check the units", fastest));
  }
}

void warn_of_density(const DeckValue& key, const formula::Interval& density, const Speeds& speeds) {
  constexpr double denser_than_osmium = 23'000;
  constexpr double of_air = 1.2;  // A model may give air a liquid's velocity, to save nodes.
  const double most = density.high;
  if (is_in_grams(density, speeds)) {
    key.warn(fmt::format(
        "it is at most {:.4g} kg/m^3 at up to {:.4g} m/s, which looks like g/cm^3; multiply by "
        "1000{}",
        most, speeds.fastest,
        key.is_table() && !key["formula"] ? ", with scale = 1000 beside the file" : ""));
  } else if (const double least = density.low;
             least < 25 && std::abs(least - of_air) > 0.1 && speeds.slowest > 1350) {
    key.warn(fmt::format(
        "it falls to {:.4g} kg/m^3, though no velocity is a gas's; check that no part is in g/cm^3",
        least));
  } else if (most > denser_than_osmium) {
    key.warn(
        fmt::format("it is up to {:.4g} kg/m^3, more than in any solid; check the units", most));
  }
}

}  // namespace spillway::propagation
