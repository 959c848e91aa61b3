#pragma once

#include <string_view>

#include "io/formula/instruction.hpp"

namespace spillway::formula {

/// Throws InputError with the column and the reason, unless `text` is one formula in those names.
/// The message ends with two lines that show the place.
Instructions parse(const std::string& text, const Vocabulary& vocabulary);

/// Whether all formulas have a function or a constant of that name.
bool is_built_in(std::string_view name);

}  // namespace spillway::formula
