#pragma once

#include "tests/support/deck_run.hpp"
#include "tests/support/dice.hpp"

namespace spillway::test {

/// A heat deck drawn at random from every method, surface, material law and moving drive.
class RandomParts {
 public:
  RandomParts(Dice& dice, Triple<Index> shape);

  std::filesystem::path deck() const { return folder_ / "deck.toml"; }

 private:
  TestFolder folder_;
};

}  // namespace spillway::test
