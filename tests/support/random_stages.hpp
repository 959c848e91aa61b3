#pragma once

#include "tests/support/deck_run.hpp"
#include "tests/support/dice.hpp"

namespace spillway::test {

/// A deck of random fields and stages, with statistics, receivers and snapshots among them.
class RandomStages {
 public:
  RandomStages(Dice& dice, Triple<Index> shape);

  std::filesystem::path deck() const { return folder_ / "deck.toml"; }
  /// The final fields and two statistics, by a loop that has only the updates in common with the
  /// solver.
  Datasets naive_results() const;

 private:
  template <class Real>
  class NaiveLoop;

  TestFolder folder_;
  unsigned seed_;
  Grid grid_;
  Index steps_;
  Index first_counted_step_;
  Triple<Range> crop_;
};

}  // namespace spillway::test
