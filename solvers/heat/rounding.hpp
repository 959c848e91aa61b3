#pragma once

#include "solvers/heat/settings.hpp"

// In float32, an increment below half a unit in the last place of what a cell holds is lost.
namespace spillway::heat {

/// The temperature that float32 cells store their difference from: near where the grid is heading
/// or, if that takes very many steps, near where it starts. It does not depend on the run's length.
double float32_reference(const Settings& settings);

/// The most that float32's rounding can add up to, as a fraction of the run's largest change in
/// temperature. It takes every step to round the same way.
double float32_error(Settings& settings, const Clock& clock, double reference);

}  // namespace spillway::heat
