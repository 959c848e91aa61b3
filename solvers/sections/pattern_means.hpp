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

  /// A CPU takes several points at once, in its vectors.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  static constexpr int batch = 1;
#else
  static constexpr int batch = 8;
#endif
  using Values = std::array<double, batch>;

  SPILLWAY_PORTABLE Values operator()(const formula::Quadruple<Values>& points) const {
    using formula::Operation;
    std::array<Values, deepest> stack;
    int top = -1;
    SPILLWAY_ROLLED
    for (int number = 0; number < count; ++number) {
      const formula::Instruction& step = instructions[number];
      if (step.operation < Operation::negate) {
        set_term(step, points[step.operation == Operation::constant ? 0 : step.variable],
                 stack[++top]);
      } else if (step.operation < Operation::add) {
        apply(step.operation, stack[top]);
      } else if (step.operation < Operation::choose) {
        --top;
        combine(step.operation, stack[top], stack[top + 1]);
      } else {
        top -= 2;
        for (int i = 0; i < batch; ++i) {
          stack[top][i] = stack[top + (stack[top][i] != 0 ? 1 : 2)][i];
        }
      }
    }
    return stack[0];
  }

 private:
  template <class Function>
  SPILLWAY_PORTABLE static void set(Values& values, const Function& function) {
    Values results;
#if !defined(__CUDACC__) && defined(_OPENMP)
#pragma omp simd
#endif
    for (int i = 0; i < batch; ++i) {
      results[i] = function(i);
    }
    values = results;
  }

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define SPILLWAY_EACH(value) \
  set(a, [&]([[maybe_unused]] int i) SPILLWAY_INLINE -> double { return value; })

  SPILLWAY_PORTABLE static void set_term(const formula::Instruction& step, const Values& b,
                                         Values& a) {
    using formula::Operation;
    // clang-format off
    switch (step.operation) {
      case Operation::constant: return SPILLWAY_EACH(step.offset);
      case Operation::linear:   return SPILLWAY_EACH(b[i] * step.scale + step.offset);
      case Operation::monomial: return SPILLWAY_EACH(b[i] * b[i] * (step.scale > 2 ? b[i] : 1) * (step.scale > 3 ? b[i] : 1));
      default:                  return SPILLWAY_EACH(b[i]);
    }
    // clang-format on
  }

  SPILLWAY_PORTABLE static void apply(formula::Operation operation, Values& a) {
    using formula::Operation;
    // clang-format off
    switch (operation) {
      case Operation::sin:   return SPILLWAY_EACH(portable::sin(a[i]));
      case Operation::cos:   return SPILLWAY_EACH(portable::cos(a[i]));
      case Operation::tan:   return SPILLWAY_EACH(portable::tan(a[i]));
      case Operation::asin:  return SPILLWAY_EACH(portable::asin(a[i]));
      case Operation::acos:  return SPILLWAY_EACH(portable::acos(a[i]));
      case Operation::atan:  return SPILLWAY_EACH(portable::atan(a[i]));
      case Operation::sinh:  return SPILLWAY_EACH(portable::sinh(a[i]));
      case Operation::cosh:  return SPILLWAY_EACH(portable::cosh(a[i]));
      case Operation::tanh:  return SPILLWAY_EACH(portable::tanh(a[i]));
      case Operation::asinh: return SPILLWAY_EACH(portable::asinh(a[i]));
      case Operation::acosh: return SPILLWAY_EACH(portable::acosh(a[i]));
      case Operation::atanh: return SPILLWAY_EACH(portable::atanh(a[i]));
      case Operation::exp:   return SPILLWAY_EACH(portable::exp(a[i]));
      case Operation::ln:    return SPILLWAY_EACH(portable::ln(a[i]));
      case Operation::log2:  return SPILLWAY_EACH(portable::log2(a[i]));
      case Operation::log10: return SPILLWAY_EACH(portable::log10(a[i]));
      case Operation::sqrt:  return SPILLWAY_EACH(portable::sqrt(a[i]));
      case Operation::abs:   return SPILLWAY_EACH(portable::abs(a[i]));
      case Operation::sign:  return SPILLWAY_EACH(portable::sign(a[i]));
      case Operation::rint:  return SPILLWAY_EACH(portable::rint(a[i]));
      case Operation::floor: return SPILLWAY_EACH(portable::floor(a[i]));
      case Operation::ceil:  return SPILLWAY_EACH(portable::ceil(a[i]));
      case Operation::erf:   return SPILLWAY_EACH(portable::erf(a[i]));
      case Operation::erfc:  return SPILLWAY_EACH(portable::erfc(a[i]));
      default:               return SPILLWAY_EACH(-a[i]);
    }
    // clang-format on
  }

  SPILLWAY_PORTABLE static void combine(formula::Operation operation, Values& a, const Values& b) {
    using formula::Operation;
    // clang-format off
    switch (operation) {
      case Operation::add:              return SPILLWAY_EACH(a[i] + b[i]);
      case Operation::subtract:         return SPILLWAY_EACH(a[i] - b[i]);
      case Operation::multiply:         return SPILLWAY_EACH(a[i] * b[i]);
      case Operation::divide:           return SPILLWAY_EACH(a[i] / b[i]);
      case Operation::mod:              return SPILLWAY_EACH(portable::mod(a[i], b[i]));
      case Operation::atan2:            return SPILLWAY_EACH(portable::atan2(a[i], b[i]));
      case Operation::min:              return SPILLWAY_EACH(portable::min(a[i], b[i]));
      case Operation::max:              return SPILLWAY_EACH(portable::max(a[i], b[i]));
      case Operation::less:             return SPILLWAY_EACH(a[i] < b[i] ? 1 : 0);
      case Operation::less_or_equal:    return SPILLWAY_EACH(a[i] <= b[i] ? 1 : 0);
      case Operation::greater:          return SPILLWAY_EACH(a[i] > b[i] ? 1 : 0);
      case Operation::greater_or_equal: return SPILLWAY_EACH(a[i] >= b[i] ? 1 : 0);
      case Operation::equal:            return SPILLWAY_EACH(a[i] == b[i] ? 1 : 0);
      case Operation::unequal:          return SPILLWAY_EACH(a[i] != b[i] ? 1 : 0);
      case Operation::both:             return SPILLWAY_EACH(a[i] != 0 && b[i] != 0 ? 1 : 0);
      case Operation::either:           return SPILLWAY_EACH(a[i] != 0 || b[i] != 0 ? 1 : 0);
      default:                          break;
    }
    // clang-format on
    // Most powers are squares, which need no logarithm.
    bool all_squares = true;
    for (const double exponent : b) {
      all_squares = all_squares && exponent == 2;
    }
    return all_squares ? SPILLWAY_EACH(a[i] * a[i])
                       : SPILLWAY_EACH(b[i] == 2 ? a[i] * a[i] : portable::pow(a[i], b[i]));
  }

#undef SPILLWAY_EACH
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
    const int whole = in_piece == 3 ? i / 3 : i >> (in_piece - 1);
    return first + whole * piece + (i - whole * in_piece) * apart;
  }

  SPILLWAY_PORTABLE double weight_at(int i) const {
    return weight * (in_piece < 3 ? 1.5 - 0.5 * in_piece : (i % 3 == 1 ? 8.0 / 18 : 5.0 / 18));
  }
};

/// Adds up a program at all the points of four axes, with their weights.
SPILLWAY_PORTABLE double weighted_sum(const Program& program,
                                      const formula::Quadruple<AxisPoints>& points) {
  formula::Quadruple<int> place{};
  formula::Quadruple<double> point{};
  formula::Quadruple<double> weight{};
  for (int axis = 0; axis < 4; ++axis) {
    point[axis] = points[axis].at(0);
    weight[axis] = points[axis].weight_at(0);
  }
  formula::Quadruple<Program::Values> batch{};
  Program::Values weights{};
  double sum = 0;
  for (bool more = true; more;) {
    int count = 0;
    for (; more && count < Program::batch; ++count) {
      weights[count] = (weight[0] * weight[1]) * (weight[2] * weight[3]);
      // The first axis moves on, and each that wraps round moves the next.
      bool moves = true;
      SPILLWAY_UNROLL
      for (int axis = 0; axis < 4; ++axis) {
        batch[axis][count] = point[axis];
        if (moves && points[axis].count > 1) {
          place[axis] = place[axis] + 1 < points[axis].count ? place[axis] + 1 : 0;
          point[axis] = points[axis].at(place[axis]);
          weight[axis] = points[axis].weight_at(place[axis]);
          moves = place[axis] == 0;
        }
      }
      more = !moves;
    }
    const Program::Values values = program(batch);
    for (int i = 0; i < count; ++i) {
      sum += values[i] * weights[i];
    }
  }
  return sum;
}

}  // namespace spillway
