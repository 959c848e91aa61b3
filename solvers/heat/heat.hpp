#pragma once

#include "io/deck/deck.hpp"
#include "solvers/equation.hpp"

namespace spillway::heat {

/// Transient conduction, C dT/dt = div(k grad T) + q.
std::unique_ptr<Equation> read_equation(const DeckValue& deck, Workload& workload, Ranks& ranks,
                                        const EarlyCheck& check_early);

}  // namespace spillway::heat
