#pragma once

#include "solvers/maxwell/settings.hpp"

namespace spillway::maxwell {

/// Warns where the deck's own grid cannot give its traces, and says what to expect of them.
/// `returned` is what comes back from the layers.
Overview assess_accuracy(const DeckValue& deck, const Settings& settings, const Clock& clock,
                         double returned);

}  // namespace spillway::maxwell
