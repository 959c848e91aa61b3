#pragma once

#include "io/formula/instruction.hpp"

namespace spillway::formula {

/// The text that parses to these instructions, which must not have been folded. It has brackets
/// where they are needed, and where a reader might doubt the order.
std::string text_of(const Instructions& instructions, const Vocabulary& vocabulary);

}  // namespace spillway::formula
