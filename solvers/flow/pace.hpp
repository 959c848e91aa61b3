#pragma once

#include "core/index.hpp"

// The iteration treats the fluid as if it had inertia and could be compressed. Its numbers suit the
// two slowest errors: the flow along the widest pores, and the pressure along the whole sample.
// Lengths are in the finest spacing.
namespace spillway::flow {

/// What is known of the pores.
struct PoreScales {
  double friction;      ///< The dissipation, over the sum of the velocity's squares.
  double permeability;  ///< Over the porosity.

  /// By Kozeny and Carman's formula, for that area of wall in a unit volume of pore.
  static PoreScales from_surface(double surface);

  friend bool operator==(const PoreScales&, const PoreScales&) = default;
};

/// Any one pace converges, but each change of it stirs the fluid. So changes get ever rarer.
struct Tuning {
  PoreScales pores;
  PoreScales before = pores;
  Index changed_at = 0;  ///< The iterations that came before the last change.

  /// Moves towards what the flow shows after so many iterations, unless that is close.
  void follow(const PoreScales& shown, Index iteration);
};

struct Pace {
  Pace() = default;
  /// `wavenumber` is that of the pressure's longest wave, and `weights` the sum of 1 / h^2.
  Pace(const PoreScales& pores, double wavenumber, double weights);

  double gain;  ///< On the forces.
  double momentum;
  double bulk_viscosity;
  double stiffness;  ///< The pressure rises by this times the convergence in each iteration.
};

/// The field holds the pressure less the stress of the bulk viscosity. So the first iteration at a
/// new pace must take out the stress of the old one.
struct Paces {
  Pace now;
  Pace before;
  Index changed_at;

  const Pace& of_last_iteration(Index done) const { return done == changed_at ? before : now; }
};

}  // namespace spillway::flow
