#pragma once

#include "io/deck/deck.hpp"
#include "solvers/equation.hpp"

namespace spillway {

struct KnownEquation {
  Keys sections;  ///< The first names the equation.
  std::function<std::unique_ptr<Equation>(const EquationInput&)> read;
};

using KnownEquations = std::vector<KnownEquation>;

KnownEquations built_in_equations();

struct CommonSections {
  Keys always;
  Keys with_time;  ///< For an equation that has [time], and no such section of its own.
};

/// For each equation, all the sections of its decks, with the one that names it first.
std::vector<Schema> deck_schemas(const KnownEquations& equations, const CommonSections& common);

/// Reads the equation that a deck names. Refuses any section that its schema lacks.
std::unique_ptr<Equation> read_equation(const KnownEquations& equations, const EquationInput& input,
                                        const CommonSections& common);

}  // namespace spillway
