#pragma once

#include "solvers/wave/settings.hpp"

namespace spillway::wave {

/// Tunes the layers to the sources' frequencies, and to any wake that they leave. Returns what
/// `fit_layers` does.
double fit_layers_to_wake(const DeckValue& deck, Settings& settings);

}  // namespace spillway::wave
