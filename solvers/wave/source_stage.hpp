#pragma once

#include "solvers/wave/settings.hpp"

namespace spillway::wave {

/// The stage that adds the sources to a step. The settings must outlive it. Throws InputError if
/// its tables grow too large.
Stage source_stage(Equation& equation, const Settings& settings, const Levels& levels);

/// The points that a picture of the model marks: the live ones, and some on each surface.
Positions drawn_sources(const Settings& settings);

}  // namespace spillway::wave
