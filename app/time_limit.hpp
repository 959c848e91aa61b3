#pragma once

#include "run/time_budget.hpp"

namespace spillway {

/// The seconds that --walltime gives, if it is given. Throws InputError.
std::optional<double> read_walltime(const std::optional<std::string>& text);

/// The nearer of `walltime` from `start` and the end of this Slurm job, if there is either.
std::optional<TimeLimit> find_time_limit(std::optional<double> walltime,
                                         std::chrono::steady_clock::time_point start,
                                         const Listener& warn);

}  // namespace spillway
