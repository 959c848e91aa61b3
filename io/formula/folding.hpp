#pragma once

#include "io/formula/instruction.hpp"

namespace spillway::formula {

/// Appends an operation of one or two operands, or folds it into them where they are constants or
/// linear in one variable. Folding changes the rounding, so decks' results depend on these rules.
void append_folded(Instructions& instructions, Operation operation);

}  // namespace spillway::formula
