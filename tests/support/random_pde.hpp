#pragma once

#include "tests/support/deck_run.hpp"
#include "tests/support/dice.hpp"

namespace spillway::test {

/// One of a few typed systems, on a random grid. Each takes seconds to compile, so all that is
/// drawn at random leaves their code the same.
class RandomPde {
 public:
  static constexpr int systems = 9;
  static constexpr int first_fused_system = 5;  ///< The steps of those from here on can be fused.

  RandomPde(Dice& dice, Triple<Index> shape)
      : RandomPde(dice, shape, static_cast<int>(dice.between(0, 2 * systems) % systems)) {}
  RandomPde(Dice& dice, Triple<Index> shape, int system);

  std::filesystem::path deck() const { return folder_ / "deck.toml"; }

 private:
  TestFolder folder_;
};

struct RandomFusedPde : RandomPde {
  RandomFusedPde(Dice& dice, const Triple<Index>& shape)
      : RandomPde(dice, shape, static_cast<int>(dice.between(first_fused_system, systems - 1))) {}
};

}  // namespace spillway::test
