#pragma once

#include <optional>

#include "io/formula/expression.hpp"

namespace spillway::formula {

/// When a mean is good enough. Errors are in the units of the formula, over the whole region.
struct Accuracy {
  double relative = 1e-4;  ///< Of the mean magnitude.
  double absolute = 0;
  /// Jumps that run aslant are sampled at random, in pieces. No piece's uncertainty may pass both
  /// this and `relative_grain` times the mean magnitude.
  double grain = 0;
  double relative_grain = 3e-6;
  Index most_pieces = Index{1} << 19;
};

struct Mean {
  double value = 0;
  double magnitude = 0;  ///< The mean of |f|, roughly.
  Index pieces = 1;      ///< How much work it took.
  bool resolved = true;
  bool diverges = false;     ///< It is not resolved because of a pole.
  Triple<double> hardest{};  ///< A place that needed the most halving.
};

/// The mean of a formula over a region, by halving it wherever its bounds leave doubt. The result
/// depends on the arguments alone. Where the formula is NaN, it counts as 0.
Mean mean_over(const Expression& formula, const Region& region, const Accuracy& accuracy);

/// By what factor a region must shrink, around the hardest place of a mean that is not resolved,
/// for a few pieces to resolve it. None if no factor will do.
std::optional<double> resolving_factor(const Expression& formula, Region region,
                                       const Mean& unresolved);

/// Without the last few bits at each end, so that a jump on a cell's face lies in neither cell.
Region interior_of(Region region);

}  // namespace spillway::formula
