#pragma once

#include "io/deck/deck.hpp"
#include "solvers/equation.hpp"

namespace spillway {

/// Reads the equation that a deck names, and declares its arrays and tables in `workload`.
/// Refuses any section that is neither the equation's nor among `shared_sections`.
std::unique_ptr<Equation> read_equation(const DeckValue& deck, const KeyList& shared_sections,
                                        Workload& workload, Ranks& ranks,
                                        const EarlyCheck& check_early);

}  // namespace spillway
