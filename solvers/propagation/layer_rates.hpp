#pragma once

#include <numbers>

#include "solvers/propagation/scene.hpp"

namespace spillway::propagation {

/// A perfectly matched layer divides each derivative across it by 1 + d / (alpha + i omega). These
/// are d and alpha for a step, at a `depth` from 0 on the model's face to 1 at the layer's end.
struct LayerRates {
  LayerRates(const Scene& scene, int face, double dt)
      : layer(scene.domain.faces[face]), alpha_fall(scene.layers.alpha_fall) {
    const double courant = scene.layer_speed() * dt / scene.domain.grid.spacing[face / 2];
    most_damping = 2 * layer.attenuation * courant / scene.domain.damped_nodes(face);
    most_alpha = scene.layers.inner_alpha * 2 * std::numbers::pi * scene.layers.frequency * dt;
    near_alpha = scene.layers.near_alpha * dt;
  }

  double damping(double depth) const { return most_damping * depth * depth * depth; }
  double damping_slope(double depth) const { return 3 * most_damping * depth * depth; }
  /// d + alpha, at which the layer forgets. A sponge must damp that memory too, or slow modes grow
  /// in a plate.
  double rate(double depth) const {
    return damping(depth) + most_alpha * (1 - alpha_fall * depth) +
           near_alpha * std::pow(1 - depth, 4) + layer.sponge_at(depth) * damping(depth);
  }
  /// With `decay`, the filter 1 / (d + alpha + i omega) by the trapezoid rule; see `filtered`.
  double gain(double depth) const { return 1 / (2 + rate(depth)); }
  double decay(double depth) const { return (2 - rate(depth)) / (2 + rate(depth)); }

  Face layer;
  double most_damping;
  double most_alpha;
  double near_alpha;
  double alpha_fall;
};

}  // namespace spillway::propagation
