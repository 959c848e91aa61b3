#pragma once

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
  /// Moves towards what the flow shows, unless that is close.
  void follow(const PoreScales& shown);
};

struct Pace {
  /// `wavenumber` is that of the pressure's longest wave, and `weights` the sum of 1 / h^2.
  Pace(const PoreScales& pores, double wavenumber, double weights);

  double gain;  ///< On the forces.
  double momentum;
  double bulk_viscosity;
  double stiffness;  ///< The pressure rises by this times the convergence in each iteration.
};

}  // namespace spillway::flow
