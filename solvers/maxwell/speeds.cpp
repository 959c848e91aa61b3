#include "solvers/maxwell/speeds.hpp"

#include "solvers/maxwell/surroundings.hpp"
#include "solvers/propagation/images.hpp"

namespace spillway::maxwell {
namespace {

/// A material's first echo comes from its cell that is nearest to the source.
class NearestCells {
 public:
  explicit NearestCells(const Settings& settings)
      : grid_(settings.domain.grid), source_(settings.sources.centre()) {}

  void take(const Triple<Index>& cell, int label) {
    const Triple<double> place{grid_.centre(0, cell[0]), grid_.centre(1, cell[1]),
                               grid_.centre(2, cell[2])};
    Triple<double>& nearest = places_.try_emplace(label, place).first->second;
    nearest = distance_to(place) < distance_to(nearest) ? place : nearest;
  }

  Positions places() const {
    Positions all;
    for (const auto& entry : places_) {
      all.push_back(entry.second);
    }
    return outermost(all);
  }

 private:
  double distance_to(const Triple<double>& place) const {
    return length_of(offset_between(grid_, source_, place));
  }

  const Grid& grid_;
  Triple<double> source_;
  std::map<int, Triple<double>> places_;
};

}  // namespace

void find_speeds(Settings& settings) {
  const Band& band = settings.sources.widest_band();
  settings.main_frequency = band.main;
  const Matter& least = settings.medium.least();
  // A phase may be faster, but no signal is.
  const double floor = std::sqrt(least.permittivity * least.permeability);
  const auto index_of = [&](const Matter& matter) {
    return std::max(settings.index_of(matter, band.main), floor);
  };
  settings.least_index = HUGE_VAL;
  for (const Matter& matter : settings.medium.extremes()) {
    settings.least_index = std::min(settings.least_index, index_of(matter));
  }
  settings.least_index = std::isinf(settings.least_index) ? floor : settings.least_index;

  Speeds& speeds = settings.speeds;
  speeds.fastest = speeds.slowest = light_speed / settings.least_index;
  const auto speed_within = [&](const Matter& matter) {
    // A resonance may make the main frequency's waves the shortest.
    const double index = std::max(settings.index_of(matter, band.highest),
                                  index_of(matter) * band.main / band.highest);
    speeds.slowest = std::min(speeds.slowest, light_speed / index);
    return light_speed / std::max(index, settings.least_index);
  };
  // A mirror's speed must differ from that around it, for its echo to be seen.
  const auto speed_in = [&](const Matter& matter) {
    return settings.is_opaque(matter) ? std::nextafter(speeds.fastest, 0.0) : speed_within(matter);
  };
  std::ranges::for_each(settings.medium.extremes(), speed_in);
  // However opaque a material is, the grid must resolve it for a point inside it.
  for (const Positions& points : {settings.sources.live_positions(), settings.receivers}) {
    for (const Triple<double>& point : outermost(points)) {
      if (const Matter matter = Surroundings(settings, point).matter();
          !matter.is_perfect_conductor()) {
        speed_within(matter);
      }
    }
  }
  NearestCells nearest(settings);
  speeds.sketch = VelocitySketch(settings.domain.grid);
  speeds.sketch.sample([&](const Triple<Index>& cell) {
    const Matter matter = settings.medium.at(cell);
    nearest.take(cell, matter.label);
    return speed_in(matter);
  });
  settings.reflectors = nearest.places();
}

}  // namespace spillway::maxwell
