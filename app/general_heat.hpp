#pragma once

#include "solvers/registry.hpp"

namespace spillway {

/// Uniform heat through the general kernel, so that `spillway bench` can time that on an update
/// whose roofline is known.
KnownEquation general_heat();

}  // namespace spillway
