#pragma once

#include "run/loaded_grid.hpp"
#include "run/statistic.hpp"

namespace spillway {

/// Words for a statistic of sound whose sinusoid is not what the field has come to by the last
/// step, if it is not. Every rank calls it.
std::optional<std::string> doubt_of_settling(const Statistic& statistic, LoadedGrid& grid,
                                             Index last_step);

}  // namespace spillway
