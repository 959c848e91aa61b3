#pragma once

#include "solvers/propagation/scene.hpp"
#include "solvers/wave/property.hpp"

namespace spillway::wave {

using namespace propagation;

/// Reads a velocity's samples whole, a portion by each rank, since one fast node limits the step.
/// They lie on `model`, and faults are blamed on `key`.
Speeds survey_speeds(const DeckValue& key, Volume& samples, const Grid& model, Ranks& ranks);

/// Warns if the `fastest` velocity of a key suggests another unit.
void warn_of_units(const DeckValue& key, double fastest);

}  // namespace spillway::wave
