#pragma once

#include "core/range.hpp"
#include "io/formula/instruction.hpp"

namespace spillway::formula {

struct Interval {
  double low = 0;
  double high = 0;

  double width() const { return high > low ? high - low : 0; }
  double middle() const { return low + (high - low) / 2; }
  bool holds(double value) const { return low <= value && value <= high; }
  /// The least and greatest magnitudes in it.
  double least() const { return std::max({low, -high, 0.0}); }
  double most() const { return std::max(-low, high); }
};

/// The least interval that holds both.
inline Interval hull(Interval a, Interval b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

/// An interval for each of a formula's variables.
using Region = Triple<Interval>;

/// Where a formula is a number; elsewhere it is NaN, as the root of a negative number is.
enum class Defined { everywhere, partly, nowhere };

/// What a formula can do in any part of a region. Samples could miss a narrow pulse; these cannot.
struct Bounds {
  Interval values;
  Triple<double> slope{};      ///< The most that |f'| can be along each variable, between breaks.
  Triple<double> curvature{};  ///< The same for |f''|.
  Triple<bool> breaks{};       ///< Whether f may have a jump, a corner or a pole along it.
  Defined defined = Defined::everywhere;
};

/// By interval arithmetic. They may be far too wide, but less so as the region shrinks. A
/// fourth variable lies in `fourth`; they do not follow the slope along it.
Bounds bounds_of(const Instructions& instructions, const Region& region, Interval fourth = {});

}  // namespace spillway::formula
