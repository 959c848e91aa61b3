#pragma once

#include <cmath>

#include "io/formula/moving_formula.hpp"

namespace spillway::formula {

/// A part of space and time, and how to integrate a formula over any cell's share of it.
struct CoverBox {
  enum Rule : unsigned char {
    middle,
    two_points,  ///< This and the next are Gauss's rules.
    three_points,
    scattered,  ///< One point, at a place that changes from step to step so that errors cancel.
  };

  static constexpr int points_of(Rule rule) { return rule == scattered ? 1 : rule + 1; }

  Quadruple<Interval> sides;
  Quadruple<float> pieces;  ///< The longest that the rule may take at once.
  Quadruple<Rule> rules;
  Range instructions{};  ///< Those of its term, among those of all the terms.
};

/// Boxes that hold all of a formula's integral over a region but some 1e-5, and whose rules
/// get it to well within 0.1%. Samples could miss a narrow spot or a short pulse; these cannot.
struct Cover {
  static constexpr int most_boxes = 24;

  std::array<CoverBox, most_boxes> boxes{};
  int count = 0;
  double points = 0;           ///< That one step takes.
  double quickest = HUGE_VAL;  ///< The time in which the formula may change by its whole size.
  bool resolved = true;        ///< Otherwise it needs more points or boxes than it may have.
};

/// Of the sum of some terms, for cells and steps of that size. A side of no width stands for one
/// place.
Cover cover_of(std::span<const MovingFormula> terms, const Quadruple<Interval>& region,
               const Quadruple<double>& cell);

}  // namespace spillway::formula
