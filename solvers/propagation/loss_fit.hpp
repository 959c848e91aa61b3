#pragma once

#include "io/formula/bounds.hpp"
#include "solvers/propagation/relaxation.hpp"
#include "solvers/propagation/scene.hpp"

namespace spillway::propagation {

/// From where the sources have a tenth of their peak, or a sixteenth of their highest frequency.
/// `references` are the frequencies that the key `reference` gives, or 0 for none.
Relaxation::Frequencies band_of_loss(const DeckValue& reference, const Sources& sources,
                                     const formula::Interval& references);

/// Fits a medium's loss, says how well, and allows for the speed that it gives the shortest waves.
Relaxation fit_relaxation(const DeckValue& key, const Relaxation::Frequencies& band,
                          const std::vector<PowerLaw>& extremes, Relaxation::Kind kind,
                          Speeds& speeds);

}  // namespace spillway::propagation
