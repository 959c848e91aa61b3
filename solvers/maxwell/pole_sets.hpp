#pragma once

#include "solvers/maxwell/material.hpp"
#include "solvers/maxwell/poles.hpp"

namespace spillway::maxwell {

/// Poles of one kind, at most one of each material, that share their fields of state.
struct PoleSet {
  Pole::Kind kind;
  std::vector<SteppedPole<double>> by_label;
};

/// Poles with the same rates share a set, which is exact. With more than four sets of a kind, those
/// with the nearest rates do too, which shows only where their materials touch.
std::vector<PoleSet> pole_sets(const std::vector<Material>& materials, double dt);

}  // namespace spillway::maxwell
