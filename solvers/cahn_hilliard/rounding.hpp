#pragma once

#include "solvers/cahn_hilliard/settings.hpp"

namespace spillway::cahn_hilliard {

/// What float32's rounding could add up to, as a fraction of the change in concentration, if every
/// step rounded the same way.
double float32_error(Settings& settings, const Clock& clock);

}  // namespace spillway::cahn_hilliard
