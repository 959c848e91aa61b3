#pragma once

#include <vector>

#include "solvers/wave/domain.hpp"

namespace spillway::wave {

/// The usual 4 gets slopes wrong by up to 1.6%, which is what counts near a free surface.
inline constexpr int sinc_radius = 5;

/// Weights, by a Kaiser-windowed sinc, of the samples around a fractional `index`; just one where
/// that is whole. They are right to about 0.2% down to four samples a wavelength.
std::vector<CellWeight> sinc_weights(double index);

enum class Transducer { receiver, source };

/// The stored nodes that stand for a position along one axis, with those beyond a face folded
/// back as its mirror demands.
std::vector<CellWeight> node_weights(const Domain& domain, int axis, double position,
                                     Transducer transducer);

}  // namespace spillway::wave
