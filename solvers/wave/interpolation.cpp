#include "solvers/wave/interpolation.hpp"

#include "solvers/propagation/sinc.hpp"

namespace spillway::wave {

PointWeights node_weights(const Domain& domain, const Triple<double>& position,
                          Transducer transducer) {
  const Triple<Index> shape = domain.stored().shape;
  PointWeights along;
  for (int axis = 0; axis < 3; ++axis) {
    if (!domain.grid.spans(axis)) {
      along[axis] = {{0, 1}};
      continue;
    }
    std::vector<CellWeight> weights = sinc_weights(domain.grid.index_at(axis, position[axis]));
    for (CellWeight& part : weights) {
      part.cell += domain.margin()[axis];
    }
    const Axis nodes{static_cast<int>(shape[axis]), Axis::Ends::mirror_through,
                     domain.faces[2 * axis].kind != Face::rigid,
                     domain.faces[2 * axis + 1].kind != Face::rigid};
    along[axis] = folded(weights, nodes, transducer);
  }
  return along;
}

}  // namespace spillway::wave
