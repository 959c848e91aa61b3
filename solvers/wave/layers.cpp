#include "solvers/wave/layers.hpp"

#include <numbers>

#include "solvers/wave/faces.hpp"

namespace spillway::wave {

std::vector<double> layer_profile(const Settings& settings, int face, double dt) {
  const Index nodes = settings.domain.faces[face].thickness;
  const auto thickness = static_cast<double>(nodes);
  const double courant = settings.velocity.fastest() * dt / settings.domain.grid.spacing[face / 2];
  const double most_damping = 2 * settings.domain.faces[face].attenuation * courant / thickness;
  const double most_alpha = inner_alpha * 2 * std::numbers::pi * settings.layer_frequency * dt;

  const bool low = face % 2 == 0;
  const double deeper = (low ? -1 : 1) / thickness;  // With each node up the axis.
  std::vector<double> profile(nodes * sizeof(LayerProfile<double>) / sizeof(double));
  for (Index node = 0; node < nodes; ++node) {
    const double depth = static_cast<double>(low ? nodes - node : node + 1) / thickness;
    const double damping = most_damping * depth * depth * depth;
    const double slope = 3 * most_damping * depth * depth * deeper;
    const double coupling = damping * (slope - most_alpha * alpha_fall * deeper);
    const double rate = damping + most_alpha * (1 - alpha_fall * depth);
    Index place = node;
    for (const double member :
         {damping, slope, coupling, 1 / (2 + rate), (2 - rate) / (2 + rate)}) {
      profile[place] = member;
      place += nodes;
    }
  }
  return profile;
}

}  // namespace spillway::wave
