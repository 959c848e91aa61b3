#pragma once

#include "solvers/heat/settings.hpp"

namespace spillway::heat {

/// Steps settings that are plain by one tuned kernel.
std::unique_ptr<Equation> plain_equation(const DeckValue& deck, Settings settings);

}  // namespace spillway::heat
