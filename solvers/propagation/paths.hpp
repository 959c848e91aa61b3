#pragma once

#include "solvers/propagation/scene.hpp"

namespace spillway::propagation {

/// A straight way that a wave may take.
struct Path {
  double seconds;
  double speed;  ///< Of a uniform medium in which the grid would disperse it as much.
  Triple<double> direction;
};

/// The longest ways from the sources to the receivers or, with none, across the model: directly,
/// by way of a face or a reflector, and as an echo from the farthest change in velocity. None takes
/// longer than `duration`, which those between two reflecting faces fill.
std::vector<Path> longest_paths(const Scene& scene, double duration);

double longest_seconds(const std::vector<Path>& paths);

}  // namespace spillway::propagation
