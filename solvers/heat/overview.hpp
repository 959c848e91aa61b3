#pragma once

#include "solvers/heat/settings.hpp"

namespace spillway::heat {

/// All but the error of rounding.
Overview overview_of(const Settings& settings, const Clock& clock);

}  // namespace spillway::heat
