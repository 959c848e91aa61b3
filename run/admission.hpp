#pragma once

#include "run/folder_checks.hpp"
#include "run/job.hpp"

namespace spillway {

/// Throws InputError for a run that is bound to be refused, whatever its fields hold.
void admit_outline(const RunOutline& outline, const Machine& machine, Succession succession);

/// A message for each of host memory and disk that this machine has too little of, for all the
/// ranks on it.
std::vector<std::string> shortages(const Problem& problem, const Job& job,
                                   const OutputFolder& folder);

/// A warning, if the disk holds the output but not the checkpoints that stopping would add.
std::optional<std::string> stop_shortage(const Problem& problem, const OutputFolder& folder);

}  // namespace spillway
