#pragma once

#include <vector>

#include "solvers/scheme/stored_grid.hpp"

namespace spillway::propagation {

/// The usual 4 gets slopes wrong by up to 1.6%, which is what counts near a free surface.
inline constexpr int sinc_radius = 5;

/// Weights, by a Kaiser-windowed sinc, of the samples around a fractional `index`; just one where
/// that is whole. They are right to about 0.2% down to four samples a wavelength.
std::vector<CellWeight> sinc_weights(double index);

}  // namespace spillway::propagation
