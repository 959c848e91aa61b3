#include "solvers/conduction/settings.hpp"

#include <fmt/format.h>

#include "solvers/conduction/keys.hpp"

namespace spillway::conduction {
namespace {

double read_conductivity(const DeckValue& key, bool is_outside) {
  if (is_outside && key && key.non_negative() > 0) {
    key.warn("has no effect, since nothing flows outside the sample; remove it");
  }
  return is_outside ? 0 : key.non_negative();
}

double contrast_of(std::vector<double> conductivities) {
  std::erase(conductivities, 0.0);
  return conductivities.empty()
             ? 1
             : std::ranges::max(conductivities) / std::ranges::min(conductivities);
}

void check_rounding(const scan::Settings& scan, double contrast) {
  const bool single = scan.grid.precision == Precision::float32;
  const auto length = static_cast<double>(std::ranges::max(scan.grid.shape));
  const double finest =
      std::max(contrast, 100.0) * (single ? 1e-6 : 1e-16 * std::max(length, 100.0));
  if (scan.tolerance < 0.999 * finest) {
    scan.section["tolerance"].warn(fmt::format(
        "with these materials, rounding may keep the flux from balancing to less than {:.1g}{}",
        std::min(finest, 1.0), single ? "; use grid.precision = \"float64\"" : ""));
  }
}

}  // namespace

scan::DeckForm deck_form() {
  return {deck_sections(), 1e-6};
}

Settings read_settings(const scan::Settings& scan) {
  std::vector<double> conductivities;
  for (std::size_t label = 0; label < scan.materials.size(); ++label) {
    conductivities.push_back(
        read_conductivity(scan.materials[label]["conductivity"], scan.is_outside[label]));
  }
  check_rounding(scan, contrast_of(conductivities));
  const DeckValue fixed_on = scan.section["fixed_on"];
  const bool on_centres =
      fixed_on && fixed_on.choice(deck_sections().front().schema["fixed_on"]) > 0;
  if (on_centres && scan.periodic_drive) {
    fixed_on.refuse(R"(drive = "periodic" fixes no values; remove one of the two keys)");
  }
  return {std::move(conductivities), on_centres,
          !scan.section["flux"] || scan.section["flux"].boolean()};
}

}  // namespace spillway::conduction
