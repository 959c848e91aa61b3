#include "io/formula/printer.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include <fmt/format.h>

#include "io/formula/spelling.hpp"

namespace spillway::formula {
namespace {

struct Printed {
  std::string text;
  int precedence = whole;

  std::string binding(int least) const { return precedence < least ? "(" + text + ")" : text; }
};

Printed print_number(double value) {
  if (!std::isfinite(value)) {
    return {std::isnan(value) ? "(0 / 0)" : fmt::format("({} / 0)", value > 0 ? 1 : -1)};
  }
  return {value == std::numbers::pi ? "pi" : fmt::format("{}", value),
          std::signbit(value) ? product : whole};
}

Printed print_call(std::string_view name, std::span<const Printed> operands) {
  std::string text = fmt::format("{}({}", name, operands.front().text);
  for (const Printed& operand : operands.subspan(1)) {
    text += ", " + operand.text;
  }
  return {text + ")"};
}

Printed print_operation(Operation operation, std::span<const Printed> operands) {
  if (operation == Operation::negate) {
    return {fmt::format("-{}", operands[0].binding(whole)), product};
  }
  if (operation == Operation::choose) {
    return {fmt::format("{} ? {} : {}", operands[0].binding(disjunction),
                        operands[1].binding(disjunction), operands[2].text),
            conditional};
  }
  const auto* infix = std::ranges::find(operators, operation, &Operator::operation);
  if (infix == operators.end()) {
    return print_call(std::ranges::find(functions, operation, &Function::operation)->name,
                      operands);
  }
  const int own = infix->precedence;
  const bool chains = own != comparison && own != exponent;
  return {fmt::format("{0}{1}{2}{1}{3}", operands[0].binding(chains ? own : own + 1),
                      own == exponent ? "" : " ", infix->symbol, operands[1].binding(own + 1)),
          own};
}

}  // namespace

std::string text_of(const Instructions& instructions, const Vocabulary& vocabulary) {
  std::vector<Printed> stack;
  for (const Instruction& step : instructions) {
    if (step.operation == Operation::constant) {
      stack.push_back(print_number(step.offset));
    } else if (step.operation == Operation::variable) {
      stack.push_back({vocabulary.variables.at(step.variable)});
    } else {
      const OwnFunction* own =
          step.operation == Operation::call ? &vocabulary.functions.at(step.variable) : nullptr;
      const std::span operands =
          std::span(stack).last(own != nullptr ? own->operands : operand_count(step.operation));
      operands.front() = own != nullptr ? print_call(own->name, operands)
                                        : print_operation(step.operation, operands);
      stack.resize(stack.size() + 1 - operands.size());
    }
  }
  return stack.at(0).text;
}

}  // namespace spillway::formula
