#pragma once

#include "solvers/run/runner.hpp"

namespace spillway {

/// The nearer of `walltime` from `start` and the end of this Slurm job, if there is either.
/// Throws InputError if `walltime` is no duration.
std::optional<TimeLimit> find_time_limit(const std::optional<std::string>& walltime,
                                         std::chrono::steady_clock::time_point start,
                                         const Listener& warn);

}  // namespace spillway
