#pragma once

#include <cmath>

#include "kernels/box.hpp"
#include "kernels/functions.hpp"
#include "kernels/grid_values.hpp"

// The kernels of running statistics.
namespace spillway {

/// Keeps the greatest or least value so far.
template <class Real>
struct Extreme {
  using Kept = Real;
  static constexpr int count = 1;

  Real direction;  ///< 1 for the greatest, and -1 for the least.
  bool of_magnitude;
  Real reference;  ///< It is added before a magnitude is taken.
  bool is_first;

  SPILLWAY_PORTABLE void add(Real value, const Array<Kept, 1>& kept, const Array<Kept*, 1>& rows,
                             int lane) const {
    const Real candidate = of_magnitude ? magnitude_of(reference + value) : value;
    // Most cells keep what they have, and so need no store.
    if (is_first | (direction * candidate > direction * kept[0])) {
      rows[0][lane] = candidate;
    }
  }
};

struct SumOfSquares {
  using Kept = double;
  static constexpr int count = 1;

  double reference;

  SPILLWAY_PORTABLE void add(double value, const Array<Kept, 1>& kept, const Array<Kept*, 1>& rows,
                             int lane) const {
    rows[0][lane] = without_tiny(multiply_add(reference + value, reference + value, kept[0]));
  }
};

template <class Sum, int Count>
struct WeightedSums {
  using Kept = Sum;
  static constexpr int count = Count;

  Array<Sum, Count> weights;

  SPILLWAY_PORTABLE void add(Sum value, const Array<Kept, Count>& kept,
                             const Array<Kept*, Count>& rows, int lane) const {
    SPILLWAY_UNROLL
    for (int i = 0; i < Count; ++i) {
      rows[i][lane] = multiply_add(weights[i], value, kept[i]);
    }
  }
};

/// Sapareto and Dewey's thermal dose: the minutes at 43 degrees Celsius that would do as much. It
/// keeps that, and the logarithm of its last rate. A rate may double many times in a step, so it is
/// integrated as if the temperature went straight from one look to the next.
struct ThermalDose {
  using Kept = double;
  static constexpr int count = 2;

  double above_43;  ///< The degrees by which a stored 0 is.
  double minutes;   ///< Since the last look.

  SPILLWAY_PORTABLE void add(double value, const Array<Kept, 2>& kept, const Array<Kept*, 2>& rows,
                             int lane) const {
    constexpr double ln_2 = 0.6931471805599453;
    constexpr double within_range = 600;
    const double excess = above_43 + value;
    const double now = portable::min(excess * (excess < 0 ? 2 * ln_2 : ln_2), within_range);
    const double fall = portable::max(magnitude_of(now - kept[1]), 1e-20);
    const double highest = portable::exp(portable::max(portable::max(now, kept[1]), -within_range));
    rows[0][lane] =
        kept[0] -
        minutes * highest * (portable::exp_less_one(-portable::min(fall, within_range)) / fall);
    rows[1][lane] = now;
  }
};

/// Adds a field's present values in a box to what a `Rule` keeps for each of its cells.
template <class Real, class Rule, bool Staggered>
struct Accumulate {
  using Kept = typename Rule::Kept;

  static constexpr int widest_strip = whole_row;

  Box box;
  int first_column;
  GridValues<Real> field;
  Index kept_pitch;
  Array<PlaneRing<Kept>, Rule::count> kept;
  Rule rule;

  struct Strip {
    const Accumulate& work;
    int x;
    int y;
    int z;
    const Real* values;
    Array<Kept*, Rule::count> rows;

    struct Loaded {
      Real value;
      Array<Kept, Rule::count> kept;
    };

    SPILLWAY_PORTABLE Loaded load(int lane) const {
      Loaded loaded{Staggered ? work.field.at(x + lane, y, z) : values[lane], {}};
      SPILLWAY_UNROLL
      for (int i = 0; i < Rule::count; ++i) {
        loaded.kept[i] = rows[i][lane];
      }
      return loaded;
    }

    SPILLWAY_PORTABLE void store(int lane, const Loaded& loaded) const {
      work.rule.add(loaded.value, loaded.kept, rows, lane);
    }

    SPILLWAY_PORTABLE void operator()(int lane) const { store(lane, load(lane)); }
  };

  template <int Width>
  SPILLWAY_PORTABLE Strip strip(int column, int row, int z) const {
    const int x = first_column + column;
    const int y = box.first_row + row;
    Strip made{*this, x, y, z, field.row(y, z) + x, {}};
    SPILLWAY_UNROLL
    for (int i = 0; i < Rule::count; ++i) {
      made.rows[i] = kept[i].plane(z) + row * kept_pitch + column;
    }
    return made;
  }
};

/// Keeps the greatest magnitude so far of a vector, in each cell of a box.
template <class Real>
struct VectorPeak {
  static constexpr int widest_strip = 1;
  static constexpr int cell_cost = 4;

  Box box;
  int first_column;
  int count;
  Array<GridValues<Real>, 3> components;
  Index kept_pitch;
  PlaneRing<Real> kept;

  template <int Width>
  SPILLWAY_PORTABLE auto strip(int column, int row, int z) const {
    return [=, this](int /*lane*/) SPILLWAY_INLINE {
      double squares = 0;
      SPILLWAY_ROLLED
      for (int i = 0; i < count; ++i) {
        const double value = components[i].at(first_column + column, box.first_row + row, z);
        squares += value * value;
      }
      Real& peak = kept.plane(z)[row * kept_pitch + column];
      peak = larger(peak, static_cast<Real>(std::sqrt(squares)));
    };
  }
};

}  // namespace spillway
