#pragma once

#include "io/formula/expression.hpp"

namespace spillway::formula {

/// Something for each of x, y, z and t.
template <class T>
using Quadruple = std::array<T, 4>;

inline constexpr int time_axis = 3;

/// A formula in x, y, z and t. Any thread may use it.
class MovingFormula {
 public:
  /// Throws InputError unless `text` is one formula in those.
  explicit MovingFormula(const std::string& text);

  bool uses(int axis) const { return in_space_.uses(axis); }
  const Instructions& instructions() const { return in_space_.instructions(); }
  double at(const Quadruple<double>& point) const;
  Interval values_in(const Quadruple<Interval>& region) const;

  /// As Bounds, but along all four axes.
  struct Behaviour {
    Quadruple<double> slope;
    Quadruple<double> curvature;
    Quadruple<bool> breaks;
  };
  Behaviour behaviour_in(const Quadruple<Interval>& region) const;

 private:
  Expression in_space_;
  Expression in_time_;  ///< With t and x exchanged, since bounds follow only three variables.
};

/// A formula in x, y, z and t as the product of two. The first has the factors in t alone.
struct Factors {
  std::string in_time;
  std::string rest;
};

Factors factors_of(const std::string& text);

/// Formulas that add up to this one, with each of its parts in its own, unless those are many.
std::vector<std::string> terms_of(const std::string& text);

}  // namespace spillway::formula
