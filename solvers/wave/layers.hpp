#pragma once

#include "solvers/wave/settings.hpp"

namespace spillway::wave {

// Without alpha, slow modes grow in the layer. More of it would let low frequencies through.
inline constexpr double inner_alpha = 0.15;  ///< Of the layers' angular frequency.
inline constexpr double alpha_fall = 0.8;    ///< Of that, by the outer end.

/// The profile of the absorbing layer on one of the user's faces, as FaceCorrection reads it.
std::vector<double> layer_profile(const Settings& settings, int face, double dt);

}  // namespace spillway::wave
