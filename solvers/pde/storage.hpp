#pragma once

#include <set>

#include "solvers/pde/faces.hpp"
#include "solvers/sections/clock.hpp"

namespace spillway::pde {

/// The operations that a term adds to those of its parts, weighted by their time.
double own_cost(const Term& term);

/// The arrays that a kernel needs to work out some terms.
struct Load {
  std::set<TermId> arrays;
  std::set<TermId> spread;  ///< Those that it reads at other cells.
  int radius = 0;

  Load joined(const Load& other) const;
};

/// Which terms have arrays of their own, beside the variables and the inputs.
class Storage {
 public:
  static constexpr int most_scratch = 256;

  Storage(System& system, Faces& faces, const Clock& clock);

  bool has_array(TermId term) const;
  /// What working a term out takes, even if it has an array.
  Load load_of(TermId term) const;

  /// Static terms that are worked out as the grid is loaded.
  std::map<TermId, InputField> constants;
  /// Terms that each stage of a step works out before the rates.
  std::set<TermId> scratch;

 private:
  void store_constants();
  void store_operand(const Term& difference, TermId operand);
  void lighten(TermId term);
  /// The operations that a term takes in a kernel, weighted by their time.
  double cost_of(TermId term) const;
  /// The parts that a kernel has to know of.
  std::vector<TermId> parts_of(TermId term) const;

  System& system_;
  Terms& terms_ = system_.terms;
  Faces& faces_;
};

}  // namespace spillway::pde
