#pragma once

#include <memory>

#include "io/formula/grid_formula.hpp"
#include "io/formula/quadrature.hpp"

namespace spillway::formula {

enum class MeanQuality {
  /// The means add up to the integral, to well within 0.1% of that of the formula's magnitude.
  conserving,
  /// Each is within a few percent of its cell's range, and none is ever refused.
  approximate,
};

/// A formula's mean over each of a grid's cells. Each depends on its cell alone.
class CellMeans : public GridFormula {
 public:
  CellMeans(const GridFormula& formula, MeanQuality quality);

  /// Over the whole grid, to a few percent.
  const Mean& overall() const { return overall_; }
  Mean mean_in(Triple<Index> cell) const;
  /// The part of the formula's magnitude by which a Gauss rule may miss a smooth cell's mean.
  double rule_tolerance() const;
  /// The means of what the formula is where `condition` holds, with 0 elsewhere. They are as
  /// accurate as these.
  CellMeans where(const std::string& condition) const;

  /// Throws the InputError for a mean that is not resolved, with the spacing that would do.
  [[noreturn]] void refuse(const Mean& unresolved) const;

  /// Reading throws InputError at a cell that cannot be resolved.
  std::unique_ptr<Volume> volume() const;

 private:
  class Memo;

  CellMeans(GridFormula formula, MeanQuality quality, const Mean& overall);
  Mean integrate(const Triple<Index>& cell) const;

  MeanQuality quality_;
  Mean overall_;
  std::shared_ptr<Memo> memo_;
};

}  // namespace spillway::formula
