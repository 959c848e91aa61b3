#pragma once

#include "kernels/staggered_sweep.hpp"

// Virieux's scheme, with components along the storage axes. Stresses are half a step later than
// velocities.
namespace spillway::elastic {

/// The six stresses, in this order. The pressure stands in for xx, so that it needs no array of its
/// own. A shear stress is numbered by the axis that it lacks.
enum Stress { pressure, yy, zz, yz, xz, xy, stress_count };

constexpr int stress_of(int a, int b) {
  return a == b ? a : yz + 3 - a - b;
}

/// In a fluid, it is minus the pressure to the last bit.
template <class Real>
SPILLWAY_PORTABLE Real stress_xx(Real pressure, Real along_y, Real along_z) {
  return -pressure - ((along_y + pressure) + (along_z + pressure));
}

/// What a node that is not solid has for its compliance, and a void for its mass.
inline constexpr double no_rigidity = 1e30;
inline constexpr double no_mass = 1e-30;

inline constexpr Label not_solid = mark::spare;

/// Newton's law.
template <class RealType>
struct VelocityUpdate {
  using Real = RealType;
  /// The mass is that of half a node's cell: density h / (2 dt).
  enum Field { velocity = 0, stress = 3, mass = 9 };

  static constexpr bool takes_gradient = false;
  static constexpr int outputs = 3;
  static constexpr int fields = 10;

  unsigned rigid_faces;

  template <class At>
  SPILLWAY_PORTABLE static Real operand(const At& at, int axis, int component) {
    return axis + component == 0
               ? stress_xx(at(stress + int{pressure}), at(stress + int{yy}), at(stress + int{zz}))
               : at(stress + stress_of(axis, component));
  }

  template <class Cell>
  SPILLWAY_PORTABLE Array<Real, 3> operator()(const Cell& cell, const Slopes<Real>& slopes) const {
    Array<Real, 3> next;
    SPILLWAY_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Array above{axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0};
      const Real gain = 1 / (cell(mass) + cell(mass, above[0], above[1], above[2]));
      const Real force = slopes[0][axis] + slopes[1][axis] + slopes[2][axis];
      next[axis] = multiply_add(gain, force, cell(velocity + axis));
      if constexpr (!Cell::is_plain) {
        // A solid sticks to a rigid face, but a fluid slides along it.
        if ((cell.faces() & rigid_faces & ~(3U << (2 * axis))) != 0 &&
            (cell.mark(0, 0, 0) & cell.mark(above[0], above[1], above[2]) & not_solid) == 0) {
          next[axis] = 0;
        }
      }
    }
    return next;
  }
};

/// Hooke's law.
template <class RealType>
struct StressUpdate {
  using Real = RealType;
  /// These two are K dt / h, and a quarter of h / (mu dt).
  enum Field { velocity = 6, bulk_modulus = 9, compliance };

  static constexpr bool takes_gradient = true;
  static constexpr int outputs = stress_count;
  static constexpr int fields = 11;

  unsigned free_faces;

  template <class At>
  SPILLWAY_PORTABLE static Real operand(const At& at, int /*axis*/, int component) {
    return at(velocity + component);
  }

  template <class Cell>
  SPILLWAY_PORTABLE Array<Real, outputs> operator()(const Cell& cell,
                                                    const Slopes<Real>& slopes) const {
    const Real swelling = slopes[0][0] + slopes[1][1] + slopes[2][2];
    const Real pull = cell(bulk_modulus) * swelling;
    const Real twice_rigidity = rigidity_of(2 * cell(compliance));
    Array<Real, outputs> next;
    next[pressure] = cell(pressure) - pull;
    SPILLWAY_UNROLL
    for (int axis = 1; axis < 3; ++axis) {
      const Real stretching = multiply_add(swelling, Real{-1} / 3, slopes[axis][axis]);
      next[axis] = cell(axis) + multiply_add(twice_rigidity, stretching, pull);
    }
    SPILLWAY_UNROLL
    for (int lacking = 0; lacking < 3; ++lacking) {
      const int a = lacking == 0 ? 1 : 0;
      const int b = lacking == 2 ? 1 : 2;
      const auto at = [&](int along_a, int along_b) SPILLWAY_INLINE {
        return cell(compliance, a == 0 ? along_a : 0, a == 1 ? along_a : (b == 1 ? along_b : 0),
                    b == 2 ? along_b : 0);
      };
      // The harmonic mean of the four nodes around an edge is 0 if any is not solid.
      const Real rigidity = rigidity_of((at(0, 0) + at(1, 1)) + (at(1, 0) + at(0, 1)));
      next[yz + lacking] = multiply_add(rigidity, slopes[a][b] + slopes[b][a], cell(yz + lacking));
    }
    if constexpr (!Cell::is_plain) {
      if (const unsigned faces = cell.faces() & free_faces; faces != 0) {
        release(faces, cell(bulk_modulus), twice_rigidity, next);
      }
    }
    return next;
  }

 private:
  SPILLWAY_PORTABLE static Real rigidity_of(Real compliances) {
    const Real rigidity = 1 / compliances;
    return compliances < static_cast<Real>(no_rigidity / 2) ? rigidity : 0;
  }

  /// A node on free faces stretches across them until it has no stress there.
  SPILLWAY_PORTABLE static void release(unsigned faces, Real bulk, Real twice_rigidity,
                                        Array<Real, outputs>& next) {
    Array normal{stress_xx(next[pressure], next[yy], next[zz]), next[yy], next[zz]};
    const auto is_free = [faces](int axis)
                             SPILLWAY_INLINE { return (faces >> (2 * axis) & 3U) != 0; };
    const Real lambda = bulk - twice_rigidity / 3;
    Real released = 0;
    Real stiffness = twice_rigidity;
    SPILLWAY_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      released += is_free(axis) ? normal[axis] : 0;
      stiffness += is_free(axis) ? lambda : 0;
    }
    const Real relief = stiffness > 0 ? lambda / stiffness * released : 0;
    SPILLWAY_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      next[axis] = normal[axis] = is_free(axis) ? 0 : normal[axis] - relief;
    }
    next[pressure] = -(normal[0] + normal[1] + normal[2]) / 3;
  }
};

}  // namespace spillway::elastic
