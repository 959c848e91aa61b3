#include "solvers/wave/velocity.hpp"

#include <fmt/format.h>

namespace spillway::wave {

Speeds survey_speeds(const DeckValue& key, Volume& samples, const Grid& model, Ranks& ranks) {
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

}  // namespace spillway::wave
