#pragma once

#include "run/job.hpp"

namespace spillway {

/// About how long a job will take from `first_step` to its exit. It comes from a model of a
/// current machine, and may be out by a factor of two or three.
double estimated_seconds(const Problem& problem, const Job& job, Index first_step);

}  // namespace spillway
