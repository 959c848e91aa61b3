#pragma once

#include "tests/support/deck_run.hpp"
#include "tests/support/dice.hpp"

namespace spillway::test {

/// A wave deck drawn at random from everything that the solver offers. Its sources are spread so
/// widely that waves reach every face, and that every tiling has some on its edges.
class RandomWave {
 public:
  /// A deck of this kind has a smooth velocity alone, which is quick to set up on a large grid.
  struct Plain {
    int order;
    const char* precision;
  };

  RandomWave(Dice& dice, Triple<Index> shape, std::optional<Plain> plain = std::nullopt);

  std::filesystem::path deck() const { return folder_ / "deck.toml"; }

 private:
  TestFolder folder_;
};

}  // namespace spillway::test
