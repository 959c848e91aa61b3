#include "io/formula/bounds.hpp"

#include <initializer_list>
#include <numbers>

#include "io/formula/arithmetic.hpp"

namespace spillway::formula {
namespace {

using std::numbers::pi;

constexpr Interval any_value{-HUGE_VAL, HUGE_VAL};

/// A factor of 0 wins over an infinite bound.
double times(double a, double b) {
  return a == 0 || b == 0 ? 0 : a * b;
}

Bounds level(double value) {
  return std::isnan(value) ? Bounds{.defined = Defined::nowhere} : Bounds{{value, value}};
}

bool is_level(const Bounds& f) {
  return f.values.low == f.values.high && f.defined != Defined::partly;
}

double value_of(const Bounds& level) {
  return level.defined == Defined::nowhere ? NAN : level.values.low;
}

/// Adds a break along every variable that `cause` depends on.
Bounds broken_by(Bounds f, const Bounds& cause) {
  for (int axis = 0; axis < 3; ++axis) {
    f.breaks[axis] = f.breaks[axis] || cause.breaks[axis] || cause.slope[axis] != 0;
  }
  return f;
}

/// Of a function that is `a` in some places and `b` in others.
Bounds either_of(const Bounds& a, const Bounds& b) {
  Bounds f{hull(a.values, b.values)};
  for (int axis = 0; axis < 3; ++axis) {
    f.slope[axis] = std::max(a.slope[axis], b.slope[axis]);
    f.curvature[axis] = std::max(a.curvature[axis], b.curvature[axis]);
    f.breaks[axis] = a.breaks[axis] || b.breaks[axis];
  }
  return f;
}

Bounds operator-(Bounds f) {
  f.values = {-f.values.high, -f.values.low};
  return f;
}

Bounds operator+(const Bounds& a, const Bounds& b) {
  Bounds f = either_of(a, b);
  f.values = {a.values.low + b.values.low, a.values.high + b.values.high};
  for (int axis = 0; axis < 3; ++axis) {
    f.slope[axis] = a.slope[axis] + b.slope[axis];
    f.curvature[axis] = a.curvature[axis] + b.curvature[axis];
  }
  return f;
}

Bounds operator*(const Bounds& a, const Bounds& b) {
  Bounds f = either_of(a, b);
  const auto [low, high] =
      std::minmax({times(a.values.low, b.values.low), times(a.values.low, b.values.high),
                   times(a.values.high, b.values.low), times(a.values.high, b.values.high)});
  f.values = {low, high};
  for (int axis = 0; axis < 3; ++axis) {
    f.slope[axis] = times(a.slope[axis], b.values.most()) + times(b.slope[axis], a.values.most());
    f.curvature[axis] = times(a.curvature[axis], b.values.most()) +
                        times(b.curvature[axis], a.values.most()) +
                        2 * times(a.slope[axis], b.slope[axis]);
  }
  return f;
}

/// The chain rule for g(u), given the values of g and the most that |g'| and |g''| can be.
Bounds chained(const Bounds& u, Interval values, double slope, double curvature) {
  Bounds f{.values = values, .breaks = u.breaks};
  for (int axis = 0; axis < 3; ++axis) {
    f.slope[axis] = times(slope, u.slope[axis]);
    f.curvature[axis] =
        times(curvature, u.slope[axis] * u.slope[axis]) + times(slope, u.curvature[axis]);
  }
  return std::isfinite(curvature) || !std::isfinite(u.values.width()) ? f : broken_by(f, u);
}

/// For g(u), where `at(v)` gives g, g' and g'', whose extremes lie at the ends or at `turns`.
template <class At>
Bounds through(const Bounds& u, const At& at, std::initializer_list<double> turns = {},
               Interval domain = any_value) {
  if (u.values.high < domain.low || u.values.low > domain.high) {
    return level(NAN);
  }
  const Interval part{std::clamp(u.values.low, domain.low, domain.high),
                      std::clamp(u.values.high, domain.low, domain.high)};
  Interval values{HUGE_VAL, -HUGE_VAL};
  double slope = 0;
  double curvature = 0;
  const auto visit = [&](double v) {
    const Triple<double> g = at(v);
    values = hull(values, {g[0], g[0]});
    slope = std::max(slope, std::abs(g[1]));
    curvature = std::max(curvature, std::abs(g[2]));
  };
  visit(part.low);
  visit(part.high);
  for (const double turn : turns) {
    if (part.holds(turn)) {
      visit(turn);
    }
  }
  const bool inside = domain.holds(u.values.low) && domain.holds(u.values.high);
  Bounds f = chained(u, values, slope, curvature);
  f.defined = inside ? Defined::everywhere : Defined::partly;
  return inside ? f : broken_by(f, u);
}

Bounds power_of(const Bounds& u, double p) {
  if (p == 0 || p == 1) {
    return p == 0 ? level(1) : u;
  }
  const auto at = [p](double v) {
    if (p == 2) {
      return Triple<double>{v * v, 2 * v, 2};
    }
    return Triple<double>{std::pow(v, p), p * std::pow(v, p - 1), p * (p - 1) * std::pow(v, p - 2)};
  };
  if (p != std::floor(p)) {
    return through(u, at, {}, {0, HUGE_VAL});
  }
  // A pole has a different sign on each side of 0.
  Bounds sided = u;
  sided.values = {u.values.low == 0 ? 0.0 : u.values.low,
                  u.values.high == 0 ? -0.0 : u.values.high};
  if (u.values.low < 0 && u.values.high > 0) {
    return through(sided, at, {-0.0, 0.0});
  }
  return through(sided, at);
}

Bounds operator/(const Bounds& a, const Bounds& b) {
  return a * (is_level(b) ? level(1 / b.values.low) : power_of(b, -1));
}

/// Of sin(u + `phase`).
Bounds wave_of(const Bounds& u, double phase) {
  const auto reaches = [&](double angle) {
    return std::floor((u.values.high + phase - angle) / (2 * pi)) >=
           std::ceil((u.values.low + phase - angle) / (2 * pi));
  };
  const Operation own = phase == 0 ? Operation::sin : Operation::cos;
  const auto [low, high] =
      std::minmax({result_of(own, u.values.low), result_of(own, u.values.high)});
  const Interval values{reaches(-pi / 2) ? -1 : low, reaches(pi / 2) ? 1 : high};
  return chained(u, values, std::sqrt(1 - values.least() * values.least()), values.most());
}

/// Of a function that only jumps, and only upwards.
Bounds steps_of(Operation operation, const Bounds& u) {
  return broken_by({{result_of(operation, u.values.low), result_of(operation, u.values.high)}}, u);
}

Bounds smooth_of(Operation operation, const Bounds& u) {
  using enum Operation;
  // Each function below gives |g'| and |g''| from v and g(v).
  const auto with = [&](const auto& derivatives, std::initializer_list<double> turns = {},
                        Interval domain = any_value) {
    const auto at = [&](double v) {
      const double g = operation == asinh ? std::asinh(v) : result_of(operation, v);
      const std::pair<double, double> rates = derivatives(v, g);
      return Triple<double>{g, rates.first, rates.second};
    };
    return through(u, at, turns, domain);
  };
  // For g' = (a + b v^2)^p.
  const auto algebraic = [](double a, double b, double p) {
    return [=](double v, double) {
      const double base = std::abs(a + b * v * v);
      return std::pair(std::pow(base, p), 2 * p * v * std::pow(base, p - 1));
    };
  };
  const auto bell = [](double v, double) {
    const double slope = 2 * std::numbers::inv_sqrtpi * std::exp(-v * v);
    return std::pair(slope, times(2 * v, slope));
  };
  const double root_half = std::sqrt(0.5);
  switch (operation) {
    case asin:
    case acos:
      return with(algebraic(1, -1, -0.5), {}, {-1, 1});
    case atan:
      return with(algebraic(1, 1, -1), {-std::numbers::inv_sqrt3, 0, std::numbers::inv_sqrt3});
    case asinh:
      return with(algebraic(1, 1, -0.5), {-root_half, 0, root_half});
    case acosh:
      return with(algebraic(-1, 1, -0.5), {}, {1, HUGE_VAL});
    case atanh:
      return with(algebraic(1, -1, -1), {}, {-1, 1});
    case sinh:
      return with([](double v, double g) { return std::pair(std::cosh(v), g); });
    case cosh:
      return with([](double v, double g) { return std::pair(std::sinh(v), g); }, {0});
    case tanh:
      return with([](double, double g) { return std::pair(1 - g * g, 2 * g * (1 - g * g)); },
                  {-0.6585, 0, 0.6585});
    case exp:
      return with([](double, double g) { return std::pair(g, g); });
    case ln:
      return with([](double v, double) { return std::pair(1 / v, 1 / (v * v)); }, {},
                  {0, HUGE_VAL});
    case sqrt:
      return with([](double v, double g) { return std::pair(0.5 / g, 0.25 / (v * g)); }, {},
                  {0, HUGE_VAL});
    default:
      return with(bell, {-root_half, 0, root_half});
  }
}

Bounds bounds_after(Operation operation, const Bounds& u) {
  using enum Operation;
  switch (operation) {
    case negate:
      return -u;
    case sin:
      return wave_of(u, 0);
    case cos:
      return wave_of(u, pi / 2);
    case tan:
      return wave_of(u, 0) / wave_of(u, pi / 2);
    case log2:
      return smooth_of(ln, u) * level(std::numbers::log2e);
    case log10:
      return smooth_of(ln, u) * level(std::numbers::log10e);
    case abs: {
      Bounds f = u.values.low < 0 && u.values.high > 0 ? broken_by(u, u) : u;
      f.values = {u.values.least(), u.values.most()};
      return f;
    }
    case sign:
    case rint:
    case floor:
    case ceil:
      return steps_of(operation, u);
    default:
      return smooth_of(operation, u);
  }
}

Bounds greater_of(const Bounds& a, const Bounds& b) {
  if (a.values.low >= b.values.high || b.values.low >= a.values.high) {
    return a.values.low >= b.values.high ? a : b;
  }
  Bounds f = broken_by(broken_by(either_of(a, b), a), b);
  f.values.low = std::max(a.values.low, b.values.low);
  return f;
}

/// Of a comparison or a logical operation.
Bounds verdict_on(Operation operation, const Bounds& a, const Bounds& b) {
  const auto varies_smoothly = [](const Bounds& f) {
    return f.slope != Triple<double>{} && f.breaks == Triple<bool>{};
  };
  if ((operation == Operation::equal || operation == Operation::unequal) &&
      (varies_smoothly(a) || varies_smoothly(b))) {
    return level(truth(operation == Operation::unequal));  // The other places have no volume.
  }
  Interval values{1, 0};
  const auto attempt = [&](double first, double second) {
    if (a.values.holds(first) && b.values.holds(second)) {
      const double verdict = result_of(operation, first, second);
      values = hull(values, {verdict, verdict});
    }
  };
  for (const double first : {a.values.low, 0.0, a.values.high}) {
    for (const double second : {b.values.low, 0.0, b.values.high}) {
      attempt(first, second);
    }
  }
  const double shared = std::max(a.values.low, b.values.low);
  attempt(shared, shared);
  if (std::max(a.defined, b.defined) != Defined::everywhere) {
    values = std::max(a.defined, b.defined) == Defined::nowhere ? Interval{1, 0} : values;
    for (const double other : {0.0, 1.0}) {
      const double verdict = result_of(operation, NAN, other);
      values = hull(values, {verdict, verdict});
    }
  }
  return broken_by(broken_by({values}, a), b);
}

Bounds angle_of(const Bounds& y, const Bounds& x) {
  if (x.values.low > 0) {
    return smooth_of(Operation::atan, y / x);
  }
  if (!y.values.holds(0)) {
    return level(std::copysign(pi / 2, y.values.low)) + -smooth_of(Operation::atan, x / y);
  }
  return broken_by(broken_by({{-pi, pi}}, y), x);
}

Bounds remainder_of(const Bounds& a, const Bounds& b) {
  const Bounds whole = steps_of(Operation::floor, a / b);
  if (is_level(whole)) {
    return a + -(b * level(whole.values.low));
  }
  return broken_by({hull(b.values, {0, 0})}, whole);
}

Bounds raised(const Bounds& a, const Bounds& b) {
  if (is_level(b)) {
    return power_of(a, b.values.low);
  }
  const Bounds size =
      smooth_of(Operation::exp, b * smooth_of(Operation::ln, bounds_after(Operation::abs, a)));
  return a.values.low >= 0 ? size : broken_by(either_of(size, -size), b);
}

Bounds bounds_after(Operation operation, const Bounds& a, const Bounds& b) {
  using enum Operation;
  switch (operation) {
    case add:
      return a + b;
    case subtract:
      return a + -b;
    case multiply:
      return a * b;
    case divide:
      return a / b;
    case power:
      return raised(a, b);
    case mod:
      return remainder_of(a, b);
    case atan2:
      return angle_of(a, b);
    case min:
      return -greater_of(-a, -b);
    default:
      return greater_of(a, b);
  }
}

Bounds chosen(const Bounds& condition, const Bounds& a, const Bounds& b) {
  if (!condition.values.holds(0) || is_level(condition)) {
    return value_of(condition) == 0 ? b : a;
  }
  Bounds f = broken_by(either_of(a, b), condition);
  f.defined = a.defined == b.defined ? a.defined : Defined::partly;
  return f;
}

Bounds term_over(const Instruction& term, const Region& region, Interval fourth) {
  if (term.operation == Operation::constant) {
    return level(term.offset);
  }
  Bounds f{term.variable < 3 ? region[term.variable] : fourth};
  if (term.variable < 3) {
    f.slope[term.variable] = 1;
  }
  return term.operation == Operation::monomial ? power_of(f, term.scale)
                                               : f * level(term.scale) + level(term.offset);
}

/// Of an operation of one operand, which is then both `a` and `b`, or of two.
Bounds applied(Operation operation, const Bounds& a, const Bounds& b) {
  const bool unary = operand_count(operation) == 1;
  if (is_level(a) && is_level(b)) {
    return level(unary ? result_of(operation, value_of(a))
                       : result_of(operation, value_of(a), value_of(b)));
  }
  if (operation >= Operation::less) {
    return verdict_on(operation, a, b);
  }
  Bounds f = unary ? bounds_after(operation, a) : bounds_after(operation, a, b);
  f.defined = std::max({f.defined, a.defined, b.defined});
  return f;
}

/// Drops the breaks of a constant, and widens bounds that came out as NaN.
Bounds tidied(Bounds f) {
  if (!(f.values.low <= f.values.high)) {
    f.values = any_value;
  }
  return is_level(f) || f.defined == Defined::nowhere ? level(value_of(f)) : f;
}

}  // namespace

Bounds bounds_of(const Instructions& instructions, const Region& region, Interval fourth) {
  thread_local std::vector<Bounds> stack;
  stack.clear();
  for (const Instruction& instruction : instructions) {
    const int operands = operand_count(instruction.operation);
    if (operands == 0) {
      stack.push_back(term_over(instruction, region, fourth));
      continue;
    }
    const auto first = stack.end() - operands;
    *first = tidied(operands == 3 ? chosen(first[0], first[1], first[2])
                                  : applied(instruction.operation, *first, stack.back()));
    stack.erase(first + 1, stack.end());
  }
  return stack.back();
}

}  // namespace spillway::formula
