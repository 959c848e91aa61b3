#pragma once

#include "solvers/propagation/domain.hpp"
#include "solvers/propagation/sources.hpp"
#include "solvers/propagation/velocity_sketch.hpp"

// What the equations of waves share: sources, wavelets, layers and estimates of error.
namespace spillway::propagation {

/// Of waves in the sources' band, in m/s.
struct Speeds {
  double slowest = 0;
  double fastest = 0;
  VelocitySketch sketch;
};

/// How an equation's layers damp. Without alpha, slow modes grow in a layer, and fields that fade
/// towards it come back. More of it would let low frequencies through.
struct LayerTuning {
  double steepest;     ///< The most attenuation for each node that would not itself reflect.
  double inner_alpha;  ///< Of the angular `frequency`.
  double alpha_fall;   ///< Of that, by the outer end.
  double frequency = 0;
  /// More alpha at the inner end alone, in 1/s. It lets near fields fade in a model far smaller
  /// than a wavelength.
  double near_alpha = 0;
  std::optional<double> speed;  ///< That which the damping suits, if it is not the fastest.
};

/// A problem of waves as the deck states it, on the user's axes and in SI units.
struct Scene {
  int radius;  ///< Half the order in space.
  /// How often the wavelet is differentiated in time on its way into a far field in 3D.
  int derivatives;
  LayerTuning layers;
  Domain domain;
  Sources sources;
  Positions receivers;
  std::vector<std::string> receiver_names;
  Speeds speeds;
  Positions reflectors;  ///< Echoes come from these too, and not only along the axes.
  /// Its second derivatives are two first ones, on a staggered grid.
  bool is_staggered = false;
  /// Where waves run along surfaces: half the order whose dispersion those have, if that is less.
  int surface_radius = 4;
  double longest_step = HUGE_VAL;  ///< A survey's shots all take the shortest that any would.
  /// The samples' own, if the deck gives neither that nor a step.
  std::optional<double> usual_interval;

  double layer_speed() const { return layers.speed.value_or(speeds.fastest); }
  int effective_radius() const { return std::min(radius, surface_radius); }
};

}  // namespace spillway::propagation
