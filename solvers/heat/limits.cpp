#include "solvers/heat/limits.hpp"

#include "solvers/cells.hpp"

namespace spillway::heat {
namespace {

double inverse_square(double length) {
  return 1 / (length * length);
}

}  // namespace

StepLimits step_limits(const Settings& settings) {
  constexpr double safety = 0.9;
  const Grid& grid = settings.grid;
  double fastest_decay = 0;     // Gershgorin's bound on the operator's eigenvalues.
  double fastest_exchange = 0;  // The largest entry on its diagonal.
  for (const Material& material : settings.materials) {
    double inner = 0;
    for (const Material& neighbour : settings.materials) {
      inner = std::max(inner, face_conductivity(material.conductivity, neighbour.conductivity));
    }
    double decay = 0;
    double exchange = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const bool open =
          settings.faces[2 * axis].temperature || settings.faces[2 * axis + 1].temperature;
      // An outer face is half a cell away, and a film only adds resistance.
      const double outer = std::max(inner, open ? 2 * material.conductivity : 0);
      const double per_area = grid.spans(axis) ? inverse_square(grid.spacing[axis]) : 0;
      decay += 4 * inner * per_area;
      exchange += (inner + outer) * per_area;
    }
    fastest_decay = std::max(fastest_decay, decay / material.heat_capacity);
    fastest_exchange = std::max(fastest_exchange, exchange / material.heat_capacity);
  }
  return {.automatic = safety / fastest_exchange, .stable = 2 / fastest_decay};
}

}  // namespace spillway::heat
