#pragma once

#include <string>
#include <vector>

namespace spillway::formula {

enum class Operation {
  // These take no operand.
  constant,  ///< `offset`
  variable,
  linear,    ///< `scale` times a variable, plus `offset`.
  monomial,  ///< A variable to the power `scale`, which is 2, 3 or 4.
  // These take one.
  negate,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  sinh,
  cosh,
  tanh,
  asinh,
  acosh,
  atanh,
  exp,
  ln,
  log2,
  log10,
  sqrt,
  abs,
  sign,
  rint,
  floor,
  ceil,
  erf,
  erfc,
  // These take two.
  add,
  subtract,
  multiply,
  divide,
  power,
  mod,
  atan2,
  min,
  max,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
  equal,
  unequal,
  both,
  either,
  // This takes a condition and two values.
  choose,
  // This is one of a Vocabulary's functions, which only its owner can evaluate.
  call,
};

constexpr int operand_count(Operation operation) {
  return (operation >= Operation::negate ? 1 : 0) + (operation >= Operation::add ? 1 : 0) +
         (operation >= Operation::choose ? 1 : 0);
}

struct Instruction {
  Operation operation;
  int variable = -1;
  double scale = 0;
  double offset = 0;
};

/// In postfix order: each instruction replaces its operands on a stack with its result.
using Instructions = std::vector<Instruction>;

struct OwnFunction {
  std::string name;
  int operands;
};

/// The names that a formula may use beside the usual functions and `pi`. An instruction's
/// `variable` is a position in one of the two lists.
struct Vocabulary {
  std::vector<std::string> variables;
  std::vector<OwnFunction> functions;
  bool folds = true;  ///< Otherwise the instructions are just as typed.
};

}  // namespace spillway::formula
