#pragma once

#include "io/deck/deck.hpp"
#include "solvers/equation.hpp"

namespace spillway::wave {

/// Acoustic waves in a medium of constant density and no loss, p_tt / c^2 - laplace(p) = s.
std::unique_ptr<Equation> read_equation(const DeckValue& deck, Workload& workload, Ranks& ranks,
                                        const EarlyCheck& check_early);

}  // namespace spillway::wave
