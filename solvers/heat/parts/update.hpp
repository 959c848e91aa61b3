#pragma once

#include "kernels/box.hpp"
#include "kernels/general_sweep.hpp"
#include "solvers/heat/parts/media.hpp"

// A turn moves each cell by `gain` times its rate of change. If it accelerates, as long steps and
// steady solves do, it adds `momentum` times the move before. These updates treat every surface as
// insulated; exchange.hpp then adds what crosses them.
namespace spillway::heat {

/// The sources that stay in place.
template <class Real>
struct FixedSources {
  const Real* by_label;  ///< W/m^3
  PlaneRing<const Real> field;
  Real factor;  ///< On the field.
  Index pitch;

  SPILLWAY_PORTABLE Real field_at(int x, int y, int z) const {
    return field.base != nullptr ? factor * field.plane(z)[y * pitch + x] : 0;
  }

  SPILLWAY_PORTABLE Real at(Label label, int x, int y, int z) const {
    return by_label[label] + field_at(x, y, z);
  }
};

template <class Real>
struct Move {
  Real gain;
  Real momentum;

  template <bool Accelerates, class Cell>
  SPILLWAY_PORTABLE Real of(Real rate, const Cell& cell, int velocity) const {
    if constexpr (Accelerates) {
      return without_tiny(multiply_add(gain, rate, momentum * cell(velocity)));
    } else {
      return gain * rate;
    }
  }
};

/// For materials whose properties are constant.
template <class RealType, bool Accelerates, bool SourceField>
struct ConstantMedia {
  using Real = RealType;
  enum Input { temperature, labels, velocity, source = Accelerates ? 3 : 2 };
  static constexpr auto reads() {
    return Array<Reach, source + (SourceField ? 1 : 0)>{Reach::star(1), Reach::star(1).of_labels()};
  }
  static constexpr int outputs = Accelerates ? 2 : 1;

  /// The conductance of each face, the source, and the inverse heat capacity.
  using Medium = Array<Real, face_count + 2>;

  Move<Real> move;
  FixedSources<Real> sources;
  Media<Real> media;
  const Real* conductances;  ///< [label][other label][axis]

  template <class Cell>
  SPILLWAY_PORTABLE Medium medium(const Cell& cell) const {
    const int own = cell.label(labels);
    const Real* row = conductances + 3 * own * media.count;
    return {row[3 * cell.label(labels, -1, 0, 0)],
            row[3 * cell.label(labels, 1, 0, 0)],
            row[3 * cell.label(labels, 0, -1, 0) + 1],
            row[3 * cell.label(labels, 0, 1, 0) + 1],
            row[3 * cell.label(labels, 0, 0, -1) + 2],
            row[3 * cell.label(labels, 0, 0, 1) + 2],
            sources.by_label[own],
            media.substances[own].inverse_capacity};
  }

  template <class Cell>
  SPILLWAY_PORTABLE Array<Real, outputs> operator()(const Cell& cell, const Medium& medium) const {
    const Real here = cell(temperature);
    const Array<Real, face_count> around{cell(temperature, -1, 0, 0), cell(temperature, 1, 0, 0),
                                         cell(temperature, 0, -1, 0), cell(temperature, 0, 1, 0),
                                         cell(temperature, 0, 0, -1), cell(temperature, 0, 0, 1)};
    Real power = medium[face_count];
    if constexpr (SourceField) {
      power += sources.factor * cell(source);
    }
    SPILLWAY_UNROLL
    for (int face = 0; face < face_count; ++face) {
      power = multiply_add(medium[face], around[face] - here, power);
    }
    const Real change =
        move.template of<Accelerates>(power * medium[face_count + 1], cell, velocity);
    if constexpr (Accelerates) {
      return {without_tiny(here + change), change};
    } else {
      return {without_tiny(here + change)};
    }
  }
};

/// For materials that melt, or whose properties depend on the temperature.
template <class RealType, bool Accelerates>
struct VaryingMedia {
  using Real = RealType;
  enum Input { temperature, labels, enthalpy, velocity };
  static constexpr auto reads() {
    return Array < Reach, Accelerates ? 4 : 3 > {Reach::star(1), Reach::star(1).of_labels()};
  }
  static constexpr int outputs = Accelerates ? 3 : 2;

  Move<Real> move;
  FixedSources<Real> sources;
  Media<Real> media;
  PlaneRing<Real> liquid_fraction;
  bool watches_range;  ///< The cells start this turn at a true time, and not within a substep.

  template <class Cell>
  SPILLWAY_PORTABLE Array<Real, outputs> operator()(const Cell& cell) const {
    const Label own = cell.label(labels);
    const Substance<Real>& substance = media.substances[own];
    const Real conducted = media.conducted(star_of<Real>([&](int x, int y, int z) SPILLWAY_INLINE {
                                             return cell(temperature, x, y, z);
                                           }),
                                           star_of<Label>([&](int x, int y, int z) SPILLWAY_INLINE {
                                             return cell.label(labels, x, y, z);
                                           }));
    const Real power = conducted + sources.at(own, cell.x, cell.y, cell.z);
    const Real change =
        move.template of<Accelerates>(power * substance.inverse_capacity, cell, velocity);
    const Real before = cell(enthalpy);
    Real after = without_tiny(before + change);
    if (watches_range && (before < substance.lowest || before > substance.highest)) {
      after = static_cast<Real>(before < substance.lowest ? -strayed : strayed) *
              static_cast<Real>(own + 1);
    }
    if (liquid_fraction.base != nullptr) {
      liquid_fraction.plane(cell.z)[cell.y * sources.pitch + cell.x] =
          substance.liquid_fraction(after);
    }
    if constexpr (Accelerates) {
      return {media.temperature(substance, after), after, change};
    } else {
      return {media.temperature(substance, after), after};
    }
  }
};

/// Ends a substep, by keeping the part `blend` of the way that each cell has come from its `start`.
template <class Real>
struct Blend {
  static constexpr int widest_strip = 1;

  Box box;
  Media<Real> media;
  PlaneRing<const Label> labels;
  PlaneRing<const Real> start;
  CellArrays<Real> cells;
  Real blend;

  template <int Width>
  SPILLWAY_PORTABLE auto strip(int x, int y, int z) const {
    return [this, z, place = y * cells.pitch + x](int /*lane*/) SPILLWAY_INLINE {
      const Real from = start.plane(z)[place];
      const Real to = cells.state().plane(z)[place];
      if (magnitude_of(to) < static_cast<Real>(strayed / 2)) {
        cells.set(media, labels.plane(z)[place], z, place, multiply_add(blend, to - from, from));
      }
    };
  }
};

}  // namespace spillway::heat
