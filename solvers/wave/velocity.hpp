#pragma once

#include "solvers/sections/field.hpp"
#include "solvers/wave/domain.hpp"
#include "solvers/wave/velocity_sketch.hpp"

namespace spillway::wave {

/// wave.velocity: checked and surveyed whole, a share by each rank, since one fast node limits the
/// step.
class Velocity {
 public:
  Velocity(const DeckValue& key, const Grid& grid, Ranks& ranks);

  double slowest() const { return slowest_; }
  double fastest() const { return fastest_; }
  const VelocitySketch& sketch() const { return sketch_; }

  /// Sets an array to (c `scale`)^2. The layers repeat the grid's edge. It can be called once.
  template <class Real>
  void load(Engine& engine, ArrayId array, const Domain& domain, double scale) {
    load_volume<Real>(key_, *squared(domain, scale), engine, array, layout_of(domain.shape()));
  }

 private:
  std::unique_ptr<Volume> squared(const Domain& domain, double scale);

  DeckValue key_;
  double slowest_ = 0;
  double fastest_ = 0;
  VelocitySketch sketch_;
  std::unique_ptr<Volume> on_nodes_;  ///< With one along an axis on which it does not vary.
};

/// The shape of the grid that covers the deck's velocity file, if it names one.
std::optional<Triple<Index>> shape_covering_velocity(const DeckValue& deck);

/// grid.origin or, for a grid that takes its shape from the file too, the file's.
Triple<double> grid_origin(const DeckValue& deck);

}  // namespace spillway::wave
