#pragma once

#include "solvers/equation.hpp"

namespace spillway {

/// Reads every [[statistic]]. A run too short for one is refused, unless it leaves a checkpoint
/// from which it can be `extended`.
std::vector<StatisticSpec> read_statistics(const DeckValue& list, const Equation& equation,
                                           bool extended);

}  // namespace spillway
