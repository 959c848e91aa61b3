#pragma once

#include "solvers/wave/settings.hpp"

namespace spillway::wave {

/// The profile of the absorbing layer on one of the user's faces, as FaceCorrection reads it.
std::vector<double> layer_profile(const Settings& settings, int face, double dt);

}  // namespace spillway::wave
