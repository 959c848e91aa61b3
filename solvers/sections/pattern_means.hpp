#pragma once

#include "io/formula/cover.hpp"
#include "kernels/functions.hpp"

// How kernels take a Pattern's means. They interpret its formula, and so need no compiler.
namespace spillway {

/// A formula's instructions, with the same bits on every processor.
struct Program {
  static constexpr int deepest = 24;

  const formula::Instruction* instructions;
  int count;

  SPILLWAY_PORTABLE double operator()(const formula::Quadruple<double>& point) const {
    using formula::Operation;
    std::array<double, deepest + 1> stack;
    int below = 0;
    double top = 0;
    SPILLWAY_ROLLED
    for (int i = 0; i < count; ++i) {
      const formula::Instruction& step = instructions[i];
      if (step.operation < Operation::negate) {
        stack[below++] = top;
        top =
            step.operation == Operation::constant ? step.offset : term(step, point[step.variable]);
      } else if (step.operation < Operation::add) {
        top = of_one(step.operation, top);
      } else if (step.operation < Operation::choose) {
        top = of_two(step.operation, stack[--below], top);
      } else {
        below -= 2;
        top = stack[below] != 0 ? stack[below + 1] : top;
      }
    }
    return top;
  }

 private:
  SPILLWAY_PORTABLE static double term(const formula::Instruction& step, double value) {
    if (step.operation == formula::Operation::monomial) {
      return value * value * (step.scale > 2 ? value : 1) * (step.scale > 3 ? value : 1);
    }
    return step.operation == formula::Operation::linear ? value * step.scale + step.offset : value;
  }

  SPILLWAY_PORTABLE static double of_one(formula::Operation operation, double v) {
    using formula::Operation;
    // clang-format off
    switch (operation) {
      case Operation::sin:   return portable::sin(v);
      case Operation::cos:   return portable::cos(v);
      case Operation::tan:   return portable::tan(v);
      case Operation::asin:  return portable::asin(v);
      case Operation::acos:  return portable::acos(v);
      case Operation::atan:  return portable::atan(v);
      case Operation::sinh:  return portable::sinh(v);
      case Operation::cosh:  return portable::cosh(v);
      case Operation::tanh:  return portable::tanh(v);
      case Operation::asinh: return portable::asinh(v);
      case Operation::acosh: return portable::acosh(v);
      case Operation::atanh: return portable::atanh(v);
      case Operation::exp:   return portable::exp(v);
      case Operation::ln:    return portable::ln(v);
      case Operation::log2:  return portable::log2(v);
      case Operation::log10: return portable::log10(v);
      case Operation::sqrt:  return portable::sqrt(v);
      case Operation::abs:   return portable::abs(v);
      case Operation::sign:  return portable::sign(v);
      case Operation::rint:  return portable::rint(v);
      case Operation::floor: return portable::floor(v);
      case Operation::ceil:  return portable::ceil(v);
      case Operation::erf:   return portable::erf(v);
      case Operation::erfc:  return portable::erfc(v);
      default:               return -v;
    }
    // clang-format on
  }

  SPILLWAY_PORTABLE static double of_two(formula::Operation operation, double a, double b) {
    using formula::Operation;
    // clang-format off
    switch (operation) {
      case Operation::add:              return a + b;
      case Operation::subtract:         return a - b;
      case Operation::multiply:         return a * b;
      case Operation::divide:           return a / b;
      case Operation::power:            return b == 2 ? a * a : portable::pow(a, b);
      case Operation::mod:              return portable::mod(a, b);
      case Operation::atan2:            return portable::atan2(a, b);
      case Operation::min:              return portable::min(a, b);
      case Operation::max:              return portable::max(a, b);
      case Operation::less:             return a < b ? 1 : 0;
      case Operation::less_or_equal:    return a <= b ? 1 : 0;
      case Operation::greater:          return a > b ? 1 : 0;
      case Operation::greater_or_equal: return a >= b ? 1 : 0;
      case Operation::equal:            return a == b ? 1 : 0;
      case Operation::unequal:          return a != b ? 1 : 0;
      case Operation::both:             return a != 0 && b != 0 ? 1 : 0;
      default:                          return a != 0 || b != 0 ? 1 : 0;
    }
    // clang-format on
  }
};

/// The points of a box's rule along one axis, within one cell or step.
struct AxisPoints {
  double first = 0;
  double piece = 0;
  double apart = 0;  ///< From one of a piece's points to the next.
  int in_piece = 1;
  int count = 0;
  double weight = 0;  ///< Of a piece, in a mean over `length`.

  AxisPoints() = default;

  /// A `part` of no width is one place. `shift` is where a scattered point lies in its piece.
  SPILLWAY_PORTABLE AxisPoints(const formula::CoverBox& box, int axis, formula::Interval part,
                               double length, double shift) {
    const formula::Interval side = box.sides[axis];
    if (side.low == side.high || part.low == part.high) {
      first = side.low == side.high ? side.low : part.low;
      count = side.low == side.high || (side.low <= first && first < side.high) ? 1 : 0;
      weight = 1;
      return;
    }
    const double low = portable::max(side.low, part.low);
    const double width = portable::min(side.high, part.high) - low;
    if (width > 0) {
      const double pieces = portable::max(portable::ceil(width / box.pieces[axis]), 1.0);
      in_piece = formula::CoverBox::points_of(box.rules[axis]);
      piece = width / pieces;
      apart = piece * (in_piece == 2 ? 0.5773502691896257 : 0.3872983346207417);
      first = low + piece * (box.rules[axis] == formula::CoverBox::scattered ? shift : 0.5) -
              apart * (in_piece - 1) / 2;
      count = static_cast<int>(pieces) * in_piece;
      weight = piece / length;
    }
  }

  SPILLWAY_PORTABLE double at(int i) const {
    const int whole = i / in_piece;
    return first + whole * piece + (i - whole * in_piece) * apart;
  }

  SPILLWAY_PORTABLE double weight_at(int i) const {
    return weight * (in_piece < 3 ? 1.0 / in_piece : (i % 3 == 1 ? 8.0 / 18 : 5.0 / 18));
  }
};

/// Adds up a program at all the points of four axes, with their weights.
SPILLWAY_PORTABLE double weighted_sum(const Program& program,
                                      const formula::Quadruple<AxisPoints>& points) {
  formula::Quadruple<int> place{};
  formula::Quadruple<double> point{};
  formula::Quadruple<double> weights{};
  for (int axis = 0; axis < 4; ++axis) {
    point[axis] = points[axis].at(0);
    weights[axis] = points[axis].weight_at(0);
  }
  double sum = 0;
  for (int axis = 0; axis < 4;) {
    sum += program(point) * (weights[0] * weights[1]) * (weights[2] * weights[3]);
    for (axis = 0; axis < 4; ++axis) {
      place[axis] = place[axis] + 1 < points[axis].count ? place[axis] + 1 : 0;
      point[axis] = points[axis].at(place[axis]);
      weights[axis] = points[axis].weight_at(place[axis]);
      if (place[axis] > 0) {
        break;
      }
    }
  }
  return sum;
}

}  // namespace spillway
