#pragma once

#include "tests/support/deck_run.hpp"
#include "tests/support/dice.hpp"

namespace spillway::test {

/// A heat deck with its input files, drawn at random from everything that the solver offers.
class RandomHeat {
 public:
  /// A `uniform` one has no image or source field.
  RandomHeat(Dice& dice, const Triple<Index>& shape, bool uniform = false);

  std::filesystem::path deck() const { return folder_ / "deck.toml"; }

  /// The last step's temperatures from a plain loop over whole arrays, with no engine or kernels.
  Datasets naive_results() const;

 private:
  template <class Real>
  class NaiveLoop;

  TestFolder folder_;
  std::vector<std::uint8_t> labels_;  ///< Empty with no image.
  std::vector<double> initial_;
  std::vector<double> source_;  ///< Empty where it is a number.
};

struct RandomUniformHeat : RandomHeat {
  RandomUniformHeat(Dice& dice, const Triple<Index>& shape) : RandomHeat(dice, shape, true) {}
};

/// Mostly 3D, with sides that are no multiple of any tile; sometimes 2D or 1D along any axes.
Triple<Index> random_shape(Dice& dice, const Triple<Index>& largest);

/// A slab and a pass depth, from one plane and step to more than the grid and the run have; mostly
/// with fused steps.
Overrides random_tiling(Dice& dice);

}  // namespace spillway::test
