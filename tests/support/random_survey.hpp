#pragma once

#include "tests/support/deck_run.hpp"
#include "tests/support/dice.hpp"

namespace spillway::test {

/// A few shots of any equation of waves or, with a `gradient`, of sound and with observed traces.
class RandomSurvey {
 public:
  RandomSurvey(Dice& dice, const Triple<Index>& largest, bool gradient);

  const std::filesystem::path& deck() const { return deck_; }

 private:
  TestFolder folder_;
  std::filesystem::path deck_;
};

/// Any tiling, size of batch and number of stored states.
Overrides random_batches(Dice& dice);

}  // namespace spillway::test
