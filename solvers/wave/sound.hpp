#pragma once

#include "solvers/wave/settings.hpp"

namespace spillway::wave {

/// The settings and any `loss` must outlive it.
Sound sound_of(const Settings& settings, const Levels& levels, const std::optional<Loss>& loss);

}  // namespace spillway::wave
