#pragma once

#include <array>
#include <string_view>

#include "io/formula/instruction.hpp"

// How the operations are written.
namespace spillway::formula {

/// From the loosest binding to the tightest. A sign binds as a product does.
enum Precedence {
  conditional,
  disjunction,
  conjunction,
  comparison,
  sum,
  product,
  exponent,
  whole
};

struct Operator {
  std::string_view symbol;
  Operation operation;
  Precedence precedence;
};

/// Longer symbols come before those that they begin with.
inline constexpr std::array<Operator, 13> operators{
    {{"||", Operation::either, disjunction},
     {"&&", Operation::both, conjunction},
     {"<=", Operation::less_or_equal, comparison},
     {">=", Operation::greater_or_equal, comparison},
     {"==", Operation::equal, comparison},
     {"!=", Operation::unequal, comparison},
     {"<", Operation::less, comparison},
     {">", Operation::greater, comparison},
     {"+", Operation::add, sum},
     {"-", Operation::subtract, sum},
     {"*", Operation::multiply, product},
     {"/", Operation::divide, product},
     {"^", Operation::power, exponent}}};

struct Function {
  std::string_view name;
  Operation operation;
};

inline constexpr std::array functions = [] {
  using enum Operation;
  return std::array<Function, 32>{
      {{"sin", sin},     {"cos", cos},     {"tan", tan},     {"asin", asin}, {"acos", acos},
       {"atan", atan},   {"sinh", sinh},   {"cosh", cosh},   {"tanh", tanh}, {"asinh", asinh},
       {"acosh", acosh}, {"atanh", atanh}, {"exp", exp},     {"ln", ln},     {"log", ln},
       {"log2", log2},   {"log10", log10}, {"sqrt", sqrt},   {"abs", abs},   {"sign", sign},
       {"rint", rint},   {"floor", floor}, {"ceil", ceil},   {"erf", erf},   {"erfc", erfc},
       {"pow", power},   {"mod", mod},     {"atan2", atan2}, {"min", min},   {"max", max},
       {"sum", add},     {"avg", add}}};
}();

}  // namespace spillway::formula
