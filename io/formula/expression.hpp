#pragma once

#include <span>

#include "io/formula/bounds.hpp"

namespace spillway {

/// A user's formula in up to three variables, or four for all but `at`. Any thread may evaluate it.
class Expression {
 public:
  /// Rows of points. The first variable has a value for each column, and the others for each row.
  using Lattice = Triple<std::span<const double>>;

  /// Throws InputError unless `text` is one formula in `variables`.
  explicit Expression(std::string text,
                      const std::vector<std::string>& variables = {"x", "y", "z"});

  const std::string& text() const { return text_; }
  const formula::Instructions& instructions() const { return instructions_; }
  bool uses(int variable) const;

  double at(const Triple<double>& point) const;
  /// Fills `values`, [row][column]. What depends on the row or the column alone is worked out once.
  /// A fourth variable has a value for each point.
  void evaluate(const Lattice& points, std::span<double> values,
                std::span<const double> fourth = {}) const;
  formula::Bounds bounds(const formula::Region& region, formula::Interval fourth = {}) const {
    return formula::bounds_of(instructions_, region, fourth);
  }

 private:
  std::string text_;
  formula::Instructions instructions_;
};

}  // namespace spillway
