#pragma once

#include "run/job.hpp"

namespace spillway {

/// What will be simulated, and how, as lines for people.
std::string plan_text(const Problem& problem, const Job& job, Index first_step);

}  // namespace spillway
