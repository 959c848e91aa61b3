#pragma once

#include "solvers/propagation/timing.hpp"
#include "solvers/wave/settings.hpp"

namespace spillway::wave {

/// Warns where the deck's own grid or step cannot give its traces, and says what to expect of them.
/// `returned` is what comes back from the layers.
Overview assess_accuracy(const DeckValue& deck, const Settings& settings, const Timing& timing,
                         double returned);

/// Settles grid.precision, at `key`. Steps far shorter than a period need float64.
Precision choose_precision(const DeckValue& key, const Settings& settings, double dt);

}  // namespace spillway::wave
