#pragma once

#include "solvers/early_check.hpp"
#include "solvers/sections/input_field.hpp"
#include "solvers/wave/domain.hpp"
#include "solvers/wave/velocity_sketch.hpp"

namespace spillway::wave {

/// wave.velocity: read and checked whole, a portion by each rank, since one fast node limits the
/// step.
class Velocity {
 public:
  Velocity(const DeckValue& key, const Grid& grid, Ranks& ranks,
           const std::function<void()>& before_long_census);

  double slowest() const { return slowest_; }
  double fastest() const { return fastest_; }
  const VelocitySketch& sketch() const { return sketch_; }
  /// Where a file's samples lie, if it takes some of its spacing from the grid.
  const std::optional<Grid>& model_tied_to_grid() const { return model_tied_to_grid_; }

  /// (c `scale`)^2. The layers repeat the grid's edge. It can be called once.
  FieldValues squared(const StoredGrid& stored, double scale);

 private:
  DeckValue key_;
  double slowest_ = 0;
  double fastest_ = 0;
  VelocitySketch sketch_;
  std::optional<Grid> model_tied_to_grid_;
  std::unique_ptr<Volume> on_nodes_;  ///< With one along an axis on which it does not vary.
};

}  // namespace spillway::wave
