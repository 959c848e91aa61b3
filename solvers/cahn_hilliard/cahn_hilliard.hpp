#pragma once

#include "io/deck/deck.hpp"
#include "solvers/equation.hpp"

namespace spillway::cahn_hilliard {

/// Phase separation, dc/dt = M laplace(f'(c) - kappa laplace(c)).
std::unique_ptr<Equation> read_equation(const DeckValue& deck, Workload& workload, Ranks& ranks,
                                        const EarlyCheck& check_early);

}  // namespace spillway::cahn_hilliard
