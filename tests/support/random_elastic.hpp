#pragma once

#include "tests/support/deck_run.hpp"
#include "tests/support/dice.hpp"

namespace spillway::test {

/// A deck of elastic waves drawn at random from every order, medium, loss and face. Its sources are
/// spread so widely that waves reach every face, and every tiling has some on its edges.
class RandomElastic {
 public:
  RandomElastic(Dice& dice, Triple<Index> shape);

  std::filesystem::path deck() const { return folder_ / "deck.toml"; }

 private:
  TestFolder folder_;
};

}  // namespace spillway::test
