#pragma once

#include "io/field/blocks.hpp"
#include "io/field/combined_volume.hpp"
#include "solvers/propagation/power_law.hpp"
#include "solvers/sections/positions.hpp"

namespace spillway::wave {

struct Fluid {
  propagation::PowerLaw law;
  double density;
};

/// The Fluid at each node, as a function of some volumes.
struct Fluids {
  VolumeSet inputs;
  std::function<Fluid(std::span<const double>)> recipe;  ///< Any thread may call it.

  /// It has one node along an axis on which nothing varies.
  template <class Value>
  std::unique_ptr<Volume> volume_of(Value value) const {
    return combined(inputs, [value, recipe = recipe](std::span<const double> own) {
      return value(recipe(own));
    });
  }

  /// At the nodes of a `grid` that are nearest.
  std::vector<Fluid> at(const Grid& grid, const Positions& positions) const;
};

}  // namespace spillway::wave
