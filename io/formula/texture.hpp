#pragma once

#include "io/formula/grid_formula.hpp"

// Formulas that give the cells a pattern, and are not meant to be resolved by them. Both tests look
// at a few hundred seeded points.
namespace spillway::formula {

/// Whether a formula often changes as much within a ten-thousandth of a cell as it does across one,
/// as one that stands in for random numbers does.
bool is_noise(const GridFormula& formula);

/// Whether it bends sharply within many of the cells, and not only at a few layers.
bool is_rough(const GridFormula& formula);

}  // namespace spillway::formula
