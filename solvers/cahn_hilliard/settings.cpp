#include "solvers/cahn_hilliard/settings.hpp"

#include "solvers/cahn_hilliard/keys.hpp"
#include "solvers/cells.hpp"
#include "solvers/sections/boundary.hpp"
#include "solvers/sections/grid_section.hpp"

namespace spillway::cahn_hilliard {

Settings read_settings(const DeckValue& deck) {
  const DeckValue section = deck["cahn_hilliard"].allow_only(section_keys());
  const Grid grid = read_grid(deck["grid"], [&] { return field_file_outline(section["initial"]); });
  // The defaults are those of PFHub's benchmark 1.
  const auto positive_or = [&](const char* name, double usual) {
    return section[name] ? section[name].positive() : usual;
  };
  const double low = section["c_alpha"] ? section["c_alpha"].number() : 0.3;
  const double high = section["c_beta"] ? section["c_beta"].number() : 0.7;
  if (low == high) {
    section[section["c_beta"] ? "c_beta" : "c_alpha"].refuse(
        "both wells lie at one concentration; make c_alpha and c_beta differ");
  }
  if (!section["initial"]) {
    section["initial"].expected("a concentration: a number, a formula or { file = ... }");
  }
  if (section["seed"] && !section["noise"]) {
    section["seed"].warn("has no effect without cahn_hilliard.noise");
  }
  return {grid,
          periodic_axes(read_boundary(deck["boundary"], boundary_keys(), grid), boundary_keys()),
          (low + high) / 2,
          {positive_or("barrier", 5), std::abs(high - low) / 2},
          positive_or("kappa", 2),
          positive_or("mobility", 5),
          read_field(section["initial"], grid),
          section["noise"] ? section["noise"].non_negative() : 0,
          section["seed"] ? section["seed"].integer(0, Index{1} << 53) : 0};
}

StepLimits step_limits(const Settings& settings) {
  constexpr double safety = 0.9;
  constexpr double overshoot = 1.3;  // Curved interfaces and sharp starts push u past a well.
  const Census& start = settings.initial.census();
  const double farthest =
      overshoot * std::max({settings.well.half_gap, start.max + settings.noise - settings.middle,
                            settings.middle - start.min + settings.noise});
  const Triple<double> weights = inverse_squares(settings.grid);
  const double stiffness = 4 * (weights[0] + weights[1] + weights[2]);
  const double stable = 2 / (settings.mobility * stiffness *
                             (settings.kappa * stiffness + settings.well.curvature(farthest)));
  return {.automatic = safety * stable, .stable = stable};
}

}  // namespace spillway::cahn_hilliard
