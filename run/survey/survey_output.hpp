#pragma once

#include "run/problem.hpp"

namespace spillway {

class Ledger;

/// Refuses the keys that ask for output which a survey or a gradient does not have, and traces that
/// SEG-Y cannot hold.
void check_survey_output(const Problem& problem);

/// Whether its results have a file of this name.
bool survey_writes(const Problem& problem, const std::string& name);
/// Of its results, and of the finished batches that they are joined from.
double survey_disk_bytes(const Problem& problem);

/// Writes the results of a survey whose shots are all done, and returns a gradient's misfit.
std::optional<double> join_survey(const Problem& problem, const Destination& destination,
                                  Ledger& ledger);

}  // namespace spillway
