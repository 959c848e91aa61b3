#pragma once

#include "solvers/wave/settings.hpp"

namespace spillway::wave {

/// Tunes the layers to the sources' frequencies. Strengthens and thickens the layers that would
/// return too much to the receivers, as they do of a wave that runs along them. A thickness that
/// the deck states stands, with a warning if it is too little. Returns the most that comes back, as
/// a fraction of the direct wave.
double fit_layers(const DeckValue& deck, Settings& settings);

}  // namespace spillway::wave
