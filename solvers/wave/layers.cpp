#include "solvers/wave/layers.hpp"

#include "solvers/propagation/layer_rates.hpp"
#include "solvers/wave/faces.hpp"

namespace spillway::wave {

Window window_at(const StoredGrid& stored, int stored_face, Index depth) {
  const Layout& layout = stored.layout;
  const int extent = stored.edges().extent(stored_face / 2);
  Window window{Range{0, layout.nx}, {0, layout.ny}, layout.planes()};
  window[stored_face / 2] = stored_face % 2 == 0 ? Range{0, depth} : Range{extent - depth, extent};
  return window;
}

std::vector<double> layer_profile(const propagation::Scene& scene, int face, double dt) {
  const Index nodes = scene.domain.faces[face].thickness;
  const auto thickness = static_cast<double>(nodes);
  const propagation::LayerRates rates(scene, face, dt);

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
