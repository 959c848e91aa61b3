#pragma once

#include "solvers/heat/settings.hpp"

namespace spillway::heat {

/// Steps settings that are not plain, by Euler's method or by long steps.
std::unique_ptr<Equation> transient_equation(const DeckValue& deck, Settings settings);

}  // namespace spillway::heat
