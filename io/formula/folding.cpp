#include "io/formula/folding.hpp"

#include <optional>

#include "io/formula/arithmetic.hpp"

namespace spillway::formula {
namespace {

bool is_constant(const Instruction& term) {
  return term.operation == Operation::constant;
}

bool is_linear(const Instruction& term) {
  return is_constant(term) || term.operation == Operation::variable ||
         term.operation == Operation::linear;
}

std::optional<Instruction> folded_power(const Instruction& base, double exponent) {
  if (exponent == 0) {
    return Instruction{.operation = Operation::constant, .offset = 1};
  }
  if (exponent == 1) {
    return base;
  }
  if (exponent == 2 || exponent == 3 || exponent == 4) {
    return Instruction{Operation::monomial, base.variable, exponent};
  }
  return std::nullopt;
}

std::optional<Instruction> folded(Operation operation, const Instruction& a, const Instruction& b) {
  if (is_constant(a) && is_constant(b)) {
    return Instruction{.operation = Operation::constant,
                       .offset = result_of(operation, a.offset, b.offset)};
  }
  const bool one_variable = is_constant(a) || is_constant(b) || a.variable == b.variable;
  if (!is_linear(a) || !is_linear(b) || !one_variable) {
    return std::nullopt;
  }
  const int variable = std::max(a.variable, b.variable);
  const auto linear = [&](double scale_by, double offset_by, const Instruction& term) {
    return Instruction{Operation::linear, variable, result_of(operation, term.scale, scale_by),
                       result_of(operation, term.offset, offset_by)};
  };
  if (operation == Operation::add || operation == Operation::subtract) {
    return linear(b.scale, b.offset, a);
  }
  if (operation == Operation::multiply && (is_constant(a) || is_constant(b))) {
    return is_constant(b) ? linear(b.offset, b.offset, a) : linear(a.offset, a.offset, b);
  }
  if (operation == Operation::divide && a.operation == Operation::linear && is_constant(b) &&
      b.offset != 0) {
    return linear(b.offset, b.offset, a);
  }
  if (operation == Operation::power && a.operation == Operation::variable && is_constant(b)) {
    return folded_power(a, b.offset);
  }
  return std::nullopt;
}

}  // namespace

void append_folded(Instructions& instructions, Operation operation) {
  Instruction& last = instructions.back();
  if (operand_count(operation) == 1 && is_constant(last)) {
    last.offset = result_of(operation, last.offset);
    return;
  }
  if (operand_count(operation) == 2) {
    if (const auto merged = folded(operation, *(instructions.end() - 2), last)) {
      instructions.pop_back();
      instructions.back() = *merged;
      return;
    }
  }
  instructions.push_back({operation});
}

}  // namespace spillway::formula
