#pragma once

#include "io/formula/bounds.hpp"
#include "solvers/wave/medium.hpp"

namespace spillway::wave {

/// What all the nodes lie within.
struct MediumRanges {
  formula::Interval density{HUGE_VAL, -HUGE_VAL};
  formula::Interval loss{HUGE_VAL, -HUGE_VAL};
  formula::Interval nepers{HUGE_VAL, -HUGE_VAL};  ///< In a metre, where there is a frequency.
  // These two are of the nodes that have any loss.
  formula::Interval power{HUGE_VAL, -HUGE_VAL};
  formula::Interval frequency{HUGE_VAL, -HUGE_VAL};

  void take(const Fluid& fluid);
  void take(const MediumRanges& other);
};

/// Reads every node, a portion on each rank. It refuses a density or a loss that no medium has, and
/// warns of one that suggests another unit.
MediumRanges check_medium(const DeckValue& deck, const Medium& medium, Ranks& ranks);

}  // namespace spillway::wave
