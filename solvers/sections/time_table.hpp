#pragma once

#include "io/deck/deck.hpp"
#include "io/formula/bounds.hpp"
#include "solvers/sections/clock.hpp"

namespace spillway {

/// A measured history: straight between its rows, and level beyond them. Two rows with one time
/// make a jump.
class TimeTable {
 public:
  /// Reads { file, columns, scale, time_scale }.
  explicit TimeTable(const DeckValue& key);

  formula::Interval times() const { return {times_.front(), times_.back()}; }
  /// That which the values' heading gives, in lower case.
  const std::string& unit() const { return unit_; }
  double at(double time) const;
  double mean_over(Step span) const;
  formula::Interval range_in(Step span) const;
  /// How far it lies, within a span, from the straight line between its ends.
  double bend_in(Step span) const;

 private:
  /// The first row after `time` or, if `or_at`, at it.
  std::size_t row_after(double time, bool or_at = false) const;
  double before_row(std::size_t row, double time) const;
  /// Calls `visit(time, value)` for a span's two ends and the rows between them.
  template <class Visit>
  void for_each_corner(Step span, const Visit& visit) const;

  std::vector<double> times_;
  std::vector<double> values_;
  std::string unit_;
};

}  // namespace spillway
