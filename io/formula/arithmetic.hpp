#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "io/formula/instruction.hpp"

// What each operation does to numbers. Decks' results depend on these forms to the last bit.
namespace spillway::formula {

/// Calls `use` with the function that an operation of one operand stands for.
template <class Use>
decltype(auto) with_unary(Operation operation, const Use& use) {
  using enum Operation;
  // clang-format off
  switch (operation) {
    case negate: return use([](double v) { return -v; });
    case sin:    return use([](double v) { return std::sin(v); });
    case cos:    return use([](double v) { return std::cos(v); });
    case tan:    return use([](double v) { return std::tan(v); });
    case asin:   return use([](double v) { return std::asin(v); });
    case acos:   return use([](double v) { return std::acos(v); });
    case atan:   return use([](double v) { return std::atan(v); });
    case sinh:   return use([](double v) { return std::sinh(v); });
    case cosh:   return use([](double v) { return std::cosh(v); });
    case tanh:   return use([](double v) { return std::tanh(v); });
    case asinh:  return use([](double v) { return std::log(v + std::sqrt(v * v + 1)); });
    case acosh:  return use([](double v) { return std::log(v + std::sqrt(v * v - 1)); });
    case atanh:  return use([](double v) { return 0.5 * std::log((1 + v) / (1 - v)); });
    case exp:    return use([](double v) { return std::exp(v); });
    case ln:     return use([](double v) { return std::log(v); });
    case log2:   return use([](double v) { return std::log(v) / std::log(2.0); });
    case log10:  return use([](double v) { return std::log10(v); });
    case sqrt:   return use([](double v) { return std::sqrt(v); });
    case abs:    return use([](double v) { return v >= 0 ? v : -v; });
    case sign:   return use([](double v) { return (v > 0 ? 1.0 : 0.0) - (v < 0 ? 1.0 : 0.0); });
    case rint:   return use([](double v) { return std::floor(v + 0.5); });
    case floor:  return use([](double v) { return std::floor(v); });
    case ceil:   return use([](double v) { return std::ceil(v); });
    case erf:    return use([](double v) { return std::erf(v); });
    case erfc:   return use([](double v) { return std::erfc(v); });
    default:     throw std::logic_error("the operation does not take one operand");
  }
  // clang-format on
}

constexpr double truth(bool holds) {
  return holds ? 1 : 0;
}

/// The same for an operation of two.
template <class Use>
decltype(auto) with_binary(Operation operation, const Use& use) {
  using enum Operation;
  // clang-format off
  switch (operation) {
    case add:              return use([](double a, double b) { return a + b; });
    case subtract:         return use([](double a, double b) { return a - b; });
    case multiply:         return use([](double a, double b) { return a * b; });
    case divide:           return use([](double a, double b) { return a / b; });
    case power:            return use([](double a, double b) { return std::pow(a, b); });
    case mod:              return use([](double a, double b) { return a - b * std::floor(a / b); });
    case atan2:            return use([](double a, double b) { return std::atan2(a, b); });
    case min:              return use([](double a, double b) { return std::min(a, b); });
    case max:              return use([](double a, double b) { return std::max(a, b); });
    case less:             return use([](double a, double b) { return truth(a < b); });
    case less_or_equal:    return use([](double a, double b) { return truth(a <= b); });
    case greater:          return use([](double a, double b) { return truth(a > b); });
    case greater_or_equal: return use([](double a, double b) { return truth(a >= b); });
    case equal:            return use([](double a, double b) { return truth(a == b); });
    case unequal:          return use([](double a, double b) { return truth(a != b); });
    case both:             return use([](double a, double b) { return truth(a != 0 && b != 0); });
    case either:           return use([](double a, double b) { return truth(a != 0 || b != 0); });
    default:               throw std::logic_error("the operation does not take two operands");
  }
  // clang-format on
}

inline double result_of(Operation operation, double value) {
  return with_unary(operation, [=](auto function) { return function(value); });
}

inline double result_of(Operation operation, double first, double second) {
  return with_binary(operation, [=](auto function) { return function(first, second); });
}

/// For any operation. Operands beyond its own are not used.
inline double result_of(Operation operation, const std::array<double, 3>& operands) {
  if (operation == Operation::choose) {
    return operands[operands[0] != 0 ? 1 : 2];
  }
  return operand_count(operation) == 1 ? result_of(operation, operands[0])
                                       : result_of(operation, operands[0], operands[1]);
}

/// Of an instruction that reads a variable, where that has `value`.
inline double term_at(const Instruction& term, double value) {
  if (term.operation == Operation::linear) {
    return value * term.scale + term.offset;
  }
  double product = value;
  for (int factors = 1; factors < static_cast<int>(term.scale); ++factors) {
    product *= value;
  }
  return product;
}

}  // namespace spillway::formula
