#pragma once

#include "solvers/propagation/given_traces.hpp"
#include "solvers/wave/settings.hpp"

namespace spillway::wave {

/// Refuses what the adjoint does not cover. It then makes the samples and the layers' damping stay
/// the same under small changes of the velocity, so that the misfit has a gradient.
void prepare_gradient(const DeckValue& deck, const GivenTraces& given, Settings& settings);

}  // namespace spillway::wave
