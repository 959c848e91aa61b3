#pragma once

#include "solvers/heat/settings.hpp"

namespace spillway::heat {

/// Solves for the end state, by the iteration that [conduction] uses.
std::unique_ptr<Equation> steady_equation(const DeckValue& deck, Settings settings);

}  // namespace spillway::heat
