#pragma once

#include "solvers/propagation/folding.hpp"
#include "solvers/wave/settings.hpp"

namespace spillway::wave {

/// The stored nodes that stand for a position, by a windowed sinc.
PointWeights node_weights(const Domain& domain, const Triple<double>& position,
                          Transducer transducer);

}  // namespace spillway::wave
