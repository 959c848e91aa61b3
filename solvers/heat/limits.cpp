#include "solvers/heat/limits.hpp"

#include "solvers/cells.hpp"
#include "solvers/heat/keys.hpp"

namespace spillway::heat {
namespace {

double inner_conductivity(const std::vector<WorstMaterial>& materials, std::size_t label,
                          int axis) {
  double inner = 0;
  for (const WorstMaterial& neighbour : materials) {
    inner = std::max(inner, face_conductivity(materials[label].conductivity[axis],
                                              neighbour.conductivity[axis]));
  }
  return inner;
}

/// The most that a surface conducts, as a conductivity across one cell. It is half a cell away, and
/// a film only adds resistance.
double outer_conductivity(const Face& face, double conductivity, double spacing, bool counts_film) {
  constexpr double strongest_radiation = 5e4;  // W/(m^2 K), at 6000 K.
  if (!face.temperature) {
    return 0;
  }
  if (!counts_film || face.is_fixed() ||
      (face.film && (face.film->pattern || face.film->moves()))) {
    return 2 * conductivity;
  }
  const double film =
      (face.film ? face.film->signal.at(0) : 0) + (face.emissivity ? strongest_radiation : 0);
  return face_conductivity(2 * conductivity, film * spacing) / 2;
}

}  // namespace

double fastest_decay(const Grid& grid, const std::vector<WorstMaterial>& materials,
                     std::size_t label) {
  double decay = 0;
  for (int axis = 0; axis < 3; ++axis) {
    decay += 4 * inner_conductivity(materials, label, axis) * inverse_squares(grid)[axis];
  }
  return decay;
}

StepLimits step_limits(const Settings& settings, const std::vector<WorstMaterial>& materials) {
  constexpr double safety = 0.9;
  const Grid& grid = settings.grid;
  const bool counts_films = !settings.is_plain();
  double decay = 0;
  double fastest_blood = 0;
  double fastest_exchange = 0;  // The largest entry on the operator's diagonal.
  for (std::size_t label = 0; label < materials.size(); ++label) {
    const WorstMaterial& material = materials[label];
    const double blood = settings.blood_conductance(label);
    double exchange = blood;
    for (int axis = 0; axis < 3; ++axis) {
      const auto outer = [&](int surface) {
        return outer_conductivity(settings.faces[surface], material.conductivity[axis],
                                  grid.spacing[axis], counts_films);
      };
      const double inner =
          std::max(inner_conductivity(materials, label, axis), outer(exposed_surface));
      exchange += (inner + std::max({inner, outer(2 * axis), outer(2 * axis + 1)})) *
                  inverse_squares(grid)[axis];
    }
    decay =
        std::max(decay, (fastest_decay(grid, materials, label) + blood) / material.heat_capacity);
    fastest_blood = std::max(fastest_blood, blood / material.heat_capacity);
    fastest_exchange = std::max(fastest_exchange, exchange / material.heat_capacity);
  }
  // Euler's method then follows the blood's cooling to 0.1%, however coarse the grid.
  constexpr double most_cooling = 0.005;
  if (settings.method == Method::rkl) {  // No substep is shorter than this stable step.
    decay = std::max({decay, 2 * fastest_blood / std::sqrt(most_cooling), 2 / settings.dose_step});
  }
  return {.automatic = std::min(
              {safety / fastest_exchange, most_cooling / fastest_blood, settings.dose_step}),
          .stable = 2 / decay,
          .keys = &time_keys()};
}

StepLimits step_limits(const Settings& settings) {
  std::vector<WorstMaterial> materials;
  materials.reserve(settings.materials.size());
  for (const auto& [conductivity, capacity] : settings.materials) {
    materials.push_back({{conductivity, conductivity, conductivity}, capacity});
  }
  return step_limits(settings, materials);
}

}  // namespace spillway::heat
