#pragma once

#include "solvers/equation.hpp"

namespace spillway {

/// The field that a key names. One that is `running` must exist at every step.
FieldId read_field_name(const DeckValue& key, const Equation& equation, bool running);

/// The fields that a key lists, in the equation's order, or its main ones if the key is missing.
std::vector<FieldId> read_field_names(const DeckValue& key, const Equation& equation,
                                      bool running = false);

}  // namespace spillway
