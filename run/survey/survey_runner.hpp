#pragma once

#include "run/runner.hpp"

namespace spillway {

/// What `run_job` does for a deck with [survey] or [gradient]. Ranks share out the shots.
Outcome run_survey(Problem& problem, const Job& job, const Supervision& supervision);

}  // namespace spillway
