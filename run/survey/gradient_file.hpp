#pragma once

#include "run/survey/partial_sums.hpp"

namespace spillway {

/// Writes gradient.h5, with its XDMF, from sums that cover the survey. Returns its picture.
std::string write_gradient(const Problem& problem, const Destination& destination,
                           const PartialSums& sums);

}  // namespace spillway
