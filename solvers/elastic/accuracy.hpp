#pragma once

#include "solvers/elastic/settings.hpp"
#include "solvers/propagation/timing.hpp"

namespace spillway::elastic {

/// Warns of what will spoil the traces, and describes the model for the plan.
Overview assess_accuracy(const DeckValue& deck, const Settings& settings, const Timing& timing);

}  // namespace spillway::elastic
