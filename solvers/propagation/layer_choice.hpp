#pragma once

#include "solvers/propagation/scene.hpp"

namespace spillway::propagation {

/// The key that states a face's thickness, or that would.
DeckValue thickness_key(const DeckValue& boundary, int face);

/// How the layers of a staggered grid damp.
LayerTuning staggered_tuning(const DeckValue& boundary, const Scene& scene);

/// Strengthens and thickens the layers that would return too much to the receivers, as they do of a
/// wave that runs along them. `gentle` ones are very thick instead. A thickness that the deck
/// states stands, with a warning if it is too little. Returns the most that comes back, as a
/// fraction of the direct wave.
double fit_layers(const DeckValue& deck, Scene& scene, bool gentle = false);

}  // namespace spillway::propagation
