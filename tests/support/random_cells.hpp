#pragma once

#include "tests/support/deck_run.hpp"
#include "tests/support/dice.hpp"

namespace spillway::test {

/// A deck of conduction or flow that may converge, reach its cap or find no path, along one axis or
/// all.
class RandomScan {
 public:
  RandomScan(Dice& dice, Triple<Index> shape);

  std::filesystem::path deck() const { return folder_ / "deck.toml"; }

 private:
  TestFolder folder_;
};

class RandomCahnHilliard {
 public:
  RandomCahnHilliard(Dice& dice, Triple<Index> shape);

  std::filesystem::path deck() const { return folder_ / "deck.toml"; }

 private:
  TestFolder folder_;
};

}  // namespace spillway::test
