#pragma once

#include "solvers/run/job.hpp"

namespace spillway {

/// Throws InputError if the output folder, scratch or trace cannot be written, or would destroy an
/// input. Changes nothing, but holds the folder against other runs.
void check_destinations(const Problem& problem, OutputFolder& folder);

/// A message for each of host memory and disk that this machine has too little of, for all the
/// ranks on it.
std::vector<std::string> shortages(const Problem& problem, const Job& job,
                                   const OutputFolder& folder);

}  // namespace spillway
