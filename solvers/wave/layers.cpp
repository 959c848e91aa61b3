#include "solvers/wave/layers.hpp"

#include "solvers/propagation/layer_rates.hpp"
#include "solvers/wave/faces.hpp"

namespace spillway::wave {

std::vector<double> layer_profile(const Settings& settings, int face, double dt) {
  const Index nodes = settings.domain.faces[face].thickness;
  const auto thickness = static_cast<double>(nodes);
  const LayerRates rates(settings, face, dt);

  const bool low = face % 2 == 0;
  const double deeper = (low ? -1 : 1) / thickness;  // With each node up the axis.
  std::vector<double> profile(nodes * sizeof(LayerProfile<double>) / sizeof(double));
  for (Index node = 0; node < nodes; ++node) {
    const double depth = static_cast<double>(low ? nodes - node : node + 1) / thickness;
    const double damping = rates.damping(depth);
    const double slope = rates.damping_slope(depth) * deeper;
    const double coupling = damping * (slope - rates.most_alpha * rates.alpha_fall * deeper);
    Index place = node;
    for (const double member : {damping, slope, coupling, rates.gain(depth), rates.decay(depth)}) {
      profile[place] = member;
      place += nodes;
    }
  }
  return profile;
}

}  // namespace spillway::wave
