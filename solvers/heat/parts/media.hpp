#pragma once

#include "kernels/functions.hpp"
#include "kernels/stencil.hpp"

// What kernels know of the materials. Temperatures count from the run's reference. A cell's
// enthalpy is its heat per volume over its material's starting heat capacity, and so in degrees
// too.
namespace spillway::heat {

/// Functions of temperature or enthalpy are straight between knots. Those are the numbers with a
/// few leading bits, so they cover any range, and each piece spans under 0.4% of its distance from
/// 0.
struct Knots {
  static constexpr float finest = 0x1p-20F;
  static constexpr int dropped_bits = 15;
  static constexpr int pieces_each_way = 50 << (23 - dropped_bits);
  static constexpr int first_bits = (127 - 20) << (23 - dropped_bits);

  /// Those above 0 are even, and those below it odd.
  SPILLWAY_PORTABLE static int piece_of(float x) {
    const int bits = portable::with_bits_of<int>(magnitude_of(x) + finest) >> dropped_bits;
    const auto piece = static_cast<unsigned>(bits - first_bits);
    return 2 * static_cast<int>(piece < pieces_each_way ? piece : pieces_each_way - 1) +
           (x < 0 ? 1 : 0);
  }

  /// The knot that is so many above 0, or below it.
  static double at(int number) {
    const double distance =
        double{portable::with_bits_of<float>((first_bits + std::abs(number)) << dropped_bits)} -
        finest;
    return number < 0 ? -distance : distance;
  }
};

template <class Real>
struct Line {
  Real slope;
  Real intercept;
};

/// Where a function's lines start. One that is straight has just one.
struct Curve {
  int first;
  bool bends;
};

template <class Real>
struct Substance {
  Triple<Curve> conductivity;  ///< Over the spacing squared, along each storage axis.
  Triple<Curve> potential;     ///< The integral of that over the temperature.
  Curve temperature;           ///< Of the enthalpy less the latent part.
  Real inverse_capacity;       ///< 0 for void.
  Real melt_start;
  Real inverse_melt_range;  ///< 0 if it does not melt.
  Real latent;
  Real lowest;  ///< The enthalpies between which its properties hold, and the step is stable.
  Real highest;
  int rank;  ///< Among the solids.

  SPILLWAY_PORTABLE bool is_void() const { return inverse_capacity == 0; }

  SPILLWAY_PORTABLE Real liquid_fraction(Real enthalpy) const {
    return portable::min(portable::max((enthalpy - melt_start) * inverse_melt_range, Real{0}),
                         Real{1});
  }
};

/// A cell whose enthalpy has left its range keeps this times one more than its label, with the
/// sign of that side. So the history learns of it, however soon it would have come back.
inline constexpr double strayed = 0x1p100;

template <class Real>
struct Media {
  const Substance<Real>* substances;
  const Line<Real>* lines;
  const double* contacts;  ///< Resistances, as [label][other label].
  int count;

  SPILLWAY_PORTABLE Real value_of(Curve curve, Real x) const {
    const Line<Real> line =
        lines[curve.first + (curve.bends ? Knots::piece_of(static_cast<float>(x)) : 0)];
    return multiply_add(line.slope, x, line.intercept);
  }

  SPILLWAY_PORTABLE Real conductivity(Label label, int axis, Real temperature) const {
    return value_of(substances[label].conductivity[axis], temperature);
  }

  SPILLWAY_PORTABLE double contact(Label own, Label other) const {
    return contacts[own * count + other];
  }

  /// Kirchhoff's potential, whose differences are the flows within a material.
  SPILLWAY_PORTABLE Real potential(Label label, int axis, Real temperature) const {
    return value_of(substances[label].potential[axis], temperature);
  }

  /// Between cells of two materials. Contacts are left to the surfaces' kernel.
  SPILLWAY_PORTABLE Real conductance(Label own, Label other, int axis, Real here,
                                     Real there) const {
    const Real first = conductivity(own, axis, here);
    const Real second = conductivity(other, axis, there);
    const Real low = portable::min(first, second);
    return low > 0 && contact(own, other) == 0
               ? 2 * low * (portable::max(first, second) / (first + second))
               : 0;
  }

  /// What a cell draws from its neighbours, in W/m^3. Beyond a face lies its mirror image.
  SPILLWAY_PORTABLE Real conducted(const Star<Real, 1>& values,
                                   const Star<Label, 1>& labels) const {
    const Real here = values.centre;
    Real sum = 0;
    SPILLWAY_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Curve curve = substances[labels.centre].potential[axis];
      const Real own = value_of(curve, here);
      const auto from = [&](Label label, Real there) SPILLWAY_INLINE {
        return label == labels.centre
                   ? value_of(curve, there) - own
                   : conductance(labels.centre, label, axis, here, there) * (there - here);
      };
      sum += from(labels.below[axis][0], values.below[axis][0]) +
             from(labels.above[axis][0], values.above[axis][0]);
    }
    return sum;
  }

  SPILLWAY_PORTABLE Real temperature(const Substance<Real>& substance, Real enthalpy) const {
    if (magnitude_of(enthalpy) > static_cast<Real>(strayed / 2)) {
      enthalpy = enthalpy > 0 ? substance.highest : substance.lowest;
    }
    return without_tiny(value_of(
        substance.temperature, enthalpy - substance.latent * substance.liquid_fraction(enthalpy)));
  }
};

/// The arrays of a cell's state. All but the temperature may be missing.
template <class Real>
struct CellArrays {
  Index pitch;
  PlaneRing<Real> temperature;
  PlaneRing<Real> enthalpy;
  PlaneRing<Real> liquid_fraction;
  PlaneRing<Real> velocity;

  /// The array that conserves heat.
  SPILLWAY_PORTABLE const PlaneRing<Real>& state() const {
    return enthalpy.base != nullptr ? enthalpy : temperature;
  }

  SPILLWAY_PORTABLE void set(const Media<Real>& media, Label label, int z, Index place,
                             Real value) const {
    state().plane(z)[place] = without_tiny(value);
    if (enthalpy.base != nullptr) {
      temperature.plane(z)[place] = media.temperature(media.substances[label], value);
    }
    if (liquid_fraction.base != nullptr) {
      liquid_fraction.plane(z)[place] = media.substances[label].liquid_fraction(value);
    }
  }
};

}  // namespace spillway::heat
