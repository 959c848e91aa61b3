#pragma once

#include "run/loaded_grid.hpp"
#include "run/problem.hpp"

namespace spillway {

/// Finds the foci that statistics of sound show, and returns a warning for each statistic that had
/// not settled. Every rank calls it.
std::vector<std::string> examine_sound(Problem& problem, LoadedGrid& grid, Index last_step);

}  // namespace spillway
