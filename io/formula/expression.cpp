#include "io/formula/expression.hpp"

#include "io/formula/arithmetic.hpp"
#include "io/formula/parser.hpp"

namespace spillway {
namespace {

using formula::Instruction;
using formula::Operation;

/// Values on a lattice, with one row or one column where they do not vary that way.
struct Sheet {
  Index rows = 1;
  Index columns = 1;
  std::vector<double> values;

  void reshape(Index new_rows, Index new_columns) {
    rows = new_rows;
    columns = new_columns;
    values.resize(std::max<std::size_t>(values.size(), rows * columns));
  }
  const double* row(Index number) const {
    return values.data() + (rows > 1 ? number * columns : 0);
  }
  double at(Index number, Index column) const { return row(number)[columns > 1 ? column : 0]; }
};

void fill_term(const Instruction& term, const Expression::Lattice& points,
               std::span<const double> fourth, Sheet& sheet) {
  if (term.operation == Operation::constant) {
    sheet.reshape(1, 1);
    sheet.values[0] = term.offset;
    return;
  }
  const std::span<const double> own = term.variable == 3 ? fourth : points[term.variable];
  const bool by_column = term.variable == 0 || term.variable == 3;
  sheet.reshape(term.variable == 0 ? 1 : std::ssize(points[1]),
                by_column ? std::ssize(points[0]) : 1);
  std::ranges::transform(own, sheet.values.begin(),
                         [&](double value) { return formula::term_at(term, value); });
}

template <class Function>
void combine(const Function& function, const Sheet& a, const Sheet& b, Sheet& result) {
  result.reshape(std::max(a.rows, b.rows), std::max(a.columns, b.columns));
  for (Index row = 0; row < result.rows; ++row) {
    const double* first = a.row(row);
    const double* second = b.row(row);
    double* out = &result.values[row * result.columns];
    if (a.columns == b.columns) {
      std::transform(first, first + a.columns, second, out, function);
    } else if (a.columns == 1) {
      std::transform(second, second + b.columns, out,
                     [&, fixed = *first](double value) { return function(fixed, value); });
    } else {
      std::transform(first, first + a.columns, out,
                     [&, fixed = *second](double value) { return function(value, fixed); });
    }
  }
}

void choose(const Sheet& condition, const Sheet& a, const Sheet& b, Sheet& result) {
  result.reshape(std::max({condition.rows, a.rows, b.rows}),
                 std::max({condition.columns, a.columns, b.columns}));
  for (Index row = 0; row < result.rows; ++row) {
    for (Index column = 0; column < result.columns; ++column) {
      result.values[row * result.columns + column] =
          (condition.at(row, column) != 0 ? a : b).at(row, column);
    }
  }
}

/// Leaves the result in the first of the `operands`.
void carry_out(Operation operation, Sheet* operands, Sheet& spare) {
  if (formula::operand_count(operation) == 1) {
    double* values = operands->values.data();
    formula::with_unary(operation, [&](auto function) {
      std::transform(values, values + operands->rows * operands->columns, values, function);
    });
    return;
  }
  if (operation == Operation::choose) {
    choose(operands[0], operands[1], operands[2], spare);
  } else {
    formula::with_binary(
        operation, [&](auto function) { combine(function, operands[0], operands[1], spare); });
  }
  std::swap(operands[0], spare);
}

}  // namespace

Expression::Expression(std::string text, const std::vector<std::string>& variables)
    : text_(std::move(text)), instructions_(formula::parse(text_, {variables})) {}

bool Expression::uses(int variable) const {
  return std::ranges::count(instructions_, variable, &Instruction::variable) > 0;
}

double Expression::at(const Triple<double>& point) const {
  const std::span<const double> all(point);
  double value = 0;
  evaluate({all.subspan(0, 1), all.subspan(1, 1), all.subspan(2, 1)}, {&value, 1});
  return value;
}

void Expression::evaluate(const Lattice& points, std::span<double> values,
                          std::span<const double> fourth) const {
  thread_local std::vector<Sheet> stack;
  thread_local Sheet spare;
  std::size_t depth = 0;
  for (const Instruction& instruction : instructions_) {
    const int operands = formula::operand_count(instruction.operation);
    depth = depth + 1 - operands;
    stack.resize(std::max(stack.size(), depth));
    if (operands == 0) {
      fill_term(instruction, points, fourth, stack[depth - 1]);
    } else {
      carry_out(instruction.operation, &stack[depth - 1], spare);
    }
  }
  const Sheet& result = stack.front();
  const Index columns = std::ssize(points[0]);
  for (Index row = 0; row < std::ssize(points[1]); ++row) {
    if (result.columns == 1) {
      std::fill_n(&values[row * columns], columns, *result.row(row));
    } else {
      std::copy_n(result.row(row), columns, &values[row * columns]);
    }
  }
}

}  // namespace spillway
