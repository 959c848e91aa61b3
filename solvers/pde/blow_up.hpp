#pragma once

#include "solvers/equation.hpp"
#include "solvers/pde/scales.hpp"

namespace spillway::pde {

/// Warns of a step that looks unstable, and has the run end as soon as it shows to be.
void watch_for_blow_up(Equation& equation, const DeckValue& deck, const Stability& stability,
                       const std::vector<Scale>& scales,
                       const std::optional<std::string>& face_fault);

}  // namespace spillway::pde
