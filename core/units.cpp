#include "core/units.hpp"

#include <map>

#include "core/text.hpp"

namespace spillway {

std::optional<double> metres_in(std::string_view unit) {
  // The micro sign comes in UTF-8, as the Greek letter, in Latin-1 and as ImageJ escapes it.
  static const std::map<std::string, double> units{
      {"km", 1e3},          {"kilometre", 1e3}, {"m", 1},
      {"metre", 1},         {"dm", 0.1},        {"cm", 1e-2},
      {"centimetre", 1e-2}, {"mm", 1e-3},       {"millimetre", 1e-3},
      {"um", 1e-6},         {"\u00b5m", 1e-6},  {"\u03bcm", 1e-6},
      {"\xb5m", 1e-6},      {"\\u00b5m", 1e-6}, {"micron", 1e-6},
      {"micrometre", 1e-6}, {"nm", 1e-9},       {"nanometre", 1e-9},
      {"pm", 1e-12},        {"\u00c5", 1e-10},  {"angstrom", 1e-10},
      {"in", 0.0254},       {"inch", 0.0254},   {"inches", 0.0254},
      {"ft", 0.3048},       {"foot", 0.3048},   {"feet", 0.3048}};
  std::string name = lower_case(unit);
  if (name.ends_with("s") && name.size() > 4 && !units.contains(name)) {
    name.pop_back();
  }
  if (name.ends_with("meter")) {
    name.replace(name.size() - 2, 2, "re");
  }
  return units.contains(name) ? std::optional(units.at(name)) : std::nullopt;
}

}  // namespace spillway
