#pragma once

#include "run/loaded_grid.hpp"
#include "run/problem.hpp"

namespace spillway {

/// Finds the foci that statistics of sound show, and warns of each statistic that had not settled.
/// Every rank calls it.
void examine_sound(Problem& problem, LoadedGrid& grid, Index last_step);

}  // namespace spillway
