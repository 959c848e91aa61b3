#include "solvers/heat/dose.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "solvers/heat/parts/stable_range.hpp"
#include "solvers/heat/temperatures.hpp"

namespace spillway::heat {

bool wants_dose(const DeckValue& deck) {
  const DeckValue list = deck["statistic"];
  return list.is_list() && std::ranges::any_of(list.list(), [](const DeckValue& table) {
           return table.is_table() && table["type"].is_text() &&
                  lower_case(table["type"].text()) == "dose";
         });
}

double step_for_dose(const DeckValue& deck, const Settings& settings) {
  // A step's error is up to half its rise, and each degree of error doubles the dose.
  constexpr double most_rise = 0.05;
  constexpr double most_cost = 1e4;
  if (!deck["heat"]["initial"] && starting_temperatures(settings).most() == 0) {
    deck["heat"]["initial"].refuse(
        "missing, and a dose depends on it; give the tissue's temperature, such as 37");
  }
  const DeckValue time = deck["time"];
  const double rate = fastest_heating(settings, rough_end(time, settings));
  const double usual = step_limits(settings).automatic;
  const double step = std::fmax(most_rise / rate, std::isfinite(usual) ? usual / most_cost : 0);
  if (time["dt"] && settings.method == Method::euler && time["dt"].positive() > 10 * step &&
      settings.conducts()) {
    time["dt"].warn(
        fmt::format("a step may heat a cell by {:.2g} degrees, and each degree of error doubles a "
                    "dose; remove this key, or give {:.3g} s",
                    rate * time["dt"].number(), step));
  }
  return step;
}

}  // namespace spillway::heat
