#pragma once

#include "solvers/early_check.hpp"
#include "solvers/propagation/scene.hpp"
#include "solvers/sections/input_field.hpp"

namespace spillway::wave {

using namespace propagation;

/// wave.velocity: read and checked whole, a portion by each rank, since one fast node limits the
/// step.
class Velocity {
 public:
  /// It sets the `speeds`.
  Velocity(const DeckValue& key, const Grid& grid, Ranks& ranks,
           const std::function<void()>& before_long_census, Speeds& speeds);

  /// Where a file's samples lie, if it takes some of its spacing from the grid.
  const std::optional<Grid>& model_tied_to_grid() const { return model_tied_to_grid_; }

  /// (c `scale`)^2. The layers repeat the grid's edge. It can be called once.
  FieldValues squared(const StoredGrid& stored, double scale);

 private:
  DeckValue key_;
  std::optional<Grid> model_tied_to_grid_;
  std::unique_ptr<Volume> on_nodes_;  ///< With one along an axis on which it does not vary.
};

}  // namespace spillway::wave
