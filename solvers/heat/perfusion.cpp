#include "solvers/heat/perfusion.hpp"

#include <fmt/format.h>

#include "io/field/labelled_volume.hpp"
#include "solvers/heat/keys.hpp"

namespace spillway::heat {
namespace {

void check_rate(const DeckValue& key, double least, double most) {
  constexpr double above_any_organ = 0.25;
  if (least < 0) {
    key.refuse(fmt::format("it comes to {:.4g}; give 0 or more, in 1/s", least));
  }
  if (most > above_any_organ) {
    key.warn(fmt::format(
        "{:.4g} a second is more than any organ has; divide kg/(m^3 s) by 1050, or ml/(min kg) by "
        "57000",
        most));
  }
}

/// The deck's own extremes, or those of all the cells where a census would only sample them.
Census extremes_of(InputField& field) {
  return field.sampled() ? field.key().blame([&] { return census_of(field.volume(), Portion{}); })
                         : field.extremes();
}

}  // namespace

std::optional<Perfusion> read_perfusion(const DeckValue& heat, const std::vector<DeckValue>& tables,
                                        const Grid& grid, const std::optional<Image>& image) {
  constexpr double of_blood = 3.8e6;
  const DeckValue key = heat["perfusion"];
  InputField ground = read_field(key, grid);
  const Census found = extremes_of(ground);
  check_rate(key, found.min, found.max);
  const DeckValue capacity = heat["blood_heat_capacity"];
  Perfusion perfusion{0, capacity ? capacity.positive() : of_blood,
                      std::vector(std::max<std::size_t>(tables.size(), 1), found.max)};
  if (perfusion.blood_capacity > 2000 && perfusion.blood_capacity < 5000) {
    capacity.warn("it looks like J/(kg K); multiply it by the blood's density, for J/(m^3 K)");
  }
  std::vector<LabelledVolume::Part> parts;
  for (int label = 0; label < std::ssize(tables); ++label) {
    if (const DeckValue own = tables[label]["perfusion"]) {
      perfusion.rates[label] = own.number();
      check_rate(own, own.number(), own.number());
      parts.push_back({label, read_field(own, grid).values().volume});
    }
  }
  if (std::ranges::max(perfusion.rates) == 0) {
    for (const char* name : {"blood_temperature", "blood_heat_capacity"}) {
      if (heat[name] && !key && parts.empty()) {
        heat[name].warn("has no effect without a perfusion");
      }
    }
    return std::nullopt;
  }
  if (found.min < found.max) {
    perfusion.field = parts.empty()
                          ? std::move(ground)
                          : finite_field(key,
                                         std::make_unique<LabelledVolume>(
                                             ground.values().volume, image->labels.values().volume,
                                             std::move(parts), LabelledVolume::Change::replace),
                                         grid);
  }
  return perfusion;
}

double freezing_point(const DeckValue& heat, double typical) {
  constexpr double in_kelvin = 273.15;
  const DeckValue unit = heat["temperature_unit"];
  return (unit ? unit.choice(section_keys()["temperature_unit"]) == 0 : typical > 200) ? in_kelvin
                                                                                       : 0;
}

void settle_blood_temperature(const DeckValue& heat, std::optional<double> typical,
                              Perfusion& perfusion) {
  constexpr double of_the_body = 37;
  const DeckValue key = heat["blood_temperature"];
  perfusion.blood_temperature =
      key ? key.number() : freezing_point(heat, typical.value_or(0)) + of_the_body;
  if (typical && std::abs(*typical - perfusion.blood_temperature) > 200) {
    key.warn(fmt::format("it is {:.5g}, but the deck has {:.5g} too; give both in one unit",
                         perfusion.blood_temperature, *typical));
  } else if (!key && heat["initial"] && std::abs(*typical - perfusion.blood_temperature) > 15) {
    key.warn(fmt::format(
        "missing, so it is {:.5g}, though the tissue starts at {:.5g}; give it, on the same scale",
        perfusion.blood_temperature, *typical));
  }
}

}  // namespace spillway::heat
