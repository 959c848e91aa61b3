#include "io/formula/moving_formula.hpp"

#include <utility>

#include <fmt/format.h>

#include "io/formula/parser.hpp"
#include "io/formula/printer.hpp"

namespace spillway::formula {
namespace {

using Subformula = std::span<const Instruction>;

Vocabulary space_and_time() {
  return {{"x", "y", "z", "t"}, {}, false};
}

bool has_axis(Subformula part, int axis) {
  return std::ranges::count(part, axis, &Instruction::variable) > 0;
}

bool varies_in_space(Subformula part) {
  return has_axis(part, 0) || has_axis(part, 1) || has_axis(part, 2);
}

/// Those of its last operation, which takes two.
std::array<Subformula, 2> operands_of(Subformula part) {
  std::size_t second = part.size() - 1;
  for (int wanted = 1; wanted > 0;) {
    wanted += operand_count(part[--second].operation) - 1;
  }
  return {part.first(second), part.first(part.size() - 1).subspan(second)};
}

std::string bracketed(Subformula part) {
  return fmt::format("({})", text_of({part.begin(), part.end()}, space_and_time()));
}

std::vector<std::string> terms_in(Subformula part, int depth) {
  constexpr std::size_t most_terms = 12;
  constexpr int deepest = 32;
  const Operation last = part.back().operation;
  if (last < Operation::add || last > Operation::divide || !varies_in_space(part) ||
      depth > deepest) {
    return {bracketed(part)};
  }
  const auto [first, second] = operands_of(part);
  std::vector<std::string> terms = terms_in(first, depth + 1);
  const std::vector<std::string> others =
      last == Operation::divide ? std::vector{bracketed(second)} : terms_in(second, depth + 1);
  if (last == Operation::add || last == Operation::subtract) {
    for (const std::string& other : others) {
      terms.push_back(last == Operation::add ? other : fmt::format("(-{})", other));
    }
  } else {
    for (const std::string& own : std::exchange(terms, {})) {
      for (const std::string& other : others) {
        terms.push_back(
            fmt::format("({} {} {})", own, last == Operation::multiply ? '*' : '/', other));
      }
    }
  }
  return terms.size() > 1 && terms.size() <= most_terms ? terms : std::vector{bracketed(part)};
}

}  // namespace

MovingFormula::MovingFormula(const std::string& text)
    : in_space_(text, {"x", "y", "z", "t"}), in_time_(text, {"t", "y", "z", "x"}) {}

double MovingFormula::at(const Quadruple<double>& point) const {
  const std::span<const double> all(point);
  double value = 0;
  in_space_.evaluate({all.subspan(0, 1), all.subspan(1, 1), all.subspan(2, 1)}, {&value, 1},
                     all.last(1));
  return value;
}

Interval MovingFormula::values_in(const Quadruple<Interval>& region) const {
  return in_space_.bounds({region[0], region[1], region[2]}, region[3]).values;
}

MovingFormula::Behaviour MovingFormula::behaviour_in(const Quadruple<Interval>& region) const {
  const Bounds space = in_space_.bounds({region[0], region[1], region[2]}, region[3]);
  const Bounds time =
      uses(time_axis) ? in_time_.bounds({region[3], region[1], region[2]}, region[0]) : Bounds{};
  const auto join = []<class T>(const Triple<T>& first, const Triple<T>& last) {
    return Quadruple<T>{first[0], first[1], first[2], last[0]};
  };
  return {join(space.slope, time.slope), join(space.curvature, time.curvature),
          join(space.breaks, time.breaks)};
}

Factors factors_of(const std::string& text) {
  const Instructions whole = parse(text, space_and_time());
  Factors factors{"1", "1"};
  std::vector<std::pair<Subformula, bool>> parts{{whole, false}};
  while (!parts.empty()) {
    const auto [part, divides] = parts.back();
    parts.pop_back();
    const Operation last = part.back().operation;
    if (varies_in_space(part) && has_axis(part, time_axis) &&
        (last == Operation::multiply || last == Operation::divide)) {
      parts.emplace_back(operands_of(part)[1], divides != (last == Operation::divide));
      parts.emplace_back(operands_of(part)[0], divides);
    } else {
      (varies_in_space(part) ? factors.rest : factors.in_time) +=
          fmt::format(" {} {}", divides ? '/' : '*', bracketed(part));
    }
  }
  return factors;
}

std::vector<std::string> terms_of(const std::string& text) {
  return terms_in(parse(text, space_and_time()), 0);
}

}  // namespace spillway::formula
