#pragma once

#include "solvers/propagation/scene.hpp"
#include "solvers/scheme/field.hpp"

namespace spillway::wave {

/// So many nodes next to a stored face.
Window window_at(const StoredGrid& stored, int stored_face, Index depth);

/// The profile of the absorbing layer on one of the user's faces, as FaceCorrection reads it.
std::vector<double> layer_profile(const propagation::Scene& scene, int face, double dt);

}  // namespace spillway::wave
