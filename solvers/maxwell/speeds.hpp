#pragma once

#include "solvers/maxwell/settings.hpp"

namespace spillway::maxwell {

/// Sets the main frequency, the least index, the speeds and the reflectors, from the medium.
void find_speeds(Settings& settings);

}  // namespace spillway::maxwell
