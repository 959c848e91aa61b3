#pragma once

#include "io/deck/deck.hpp"
#include "solvers/equation.hpp"

namespace spillway {

struct KnownEquation {
  /// The first names the equation. One with "time" also gets [receivers] and [[statistic]].
  KeyList sections;
  std::function<std::unique_ptr<Equation>(const EquationInput&)> read;
};

using KnownEquations = std::vector<KnownEquation>;

KnownEquations built_in_equations();

/// Reads the equation that a deck names. Refuses any section that is neither the equation's nor
/// among `common_sections`.
std::unique_ptr<Equation> read_equation(const KnownEquations& equations, const EquationInput& input,
                                        const KeyList& common_sections);

}  // namespace spillway
