#pragma once

#include "kernels/functions.hpp"
#include "kernels/general_sweep.hpp"

// Where the density varies, each of a second difference's pairs of nodes is joined by the mean
// density between them. That is exact for a steady flow across any layers, and is the usual
// difference where the density is uniform. By Cauchy and Schwarz, the far pairs, whose weights are
// negative, can never outweigh the near ones, so no contrast makes it unstable.
//
// Densities are stored in units of the least.
namespace spillway::wave {

inline constexpr double most_density_contrast = 1e6;

/// For a positive number far within the type's range. A GPU's float division has a branch, which
/// would cost a third of the update.
template <class Real>
SPILLWAY_PORTABLE Real reciprocal(Real x) {
  if constexpr (sizeof(Real) == sizeof(float)) {
    const auto guess = portable::with_bits_of<float>(0x7EF311C7 - portable::with_bits_of<int>(x));
    const float miss = multiply_add(-x, guess, 1.0F);
    const float near = multiply_add(guess, multiply_add(miss, miss, miss), guess);
    return multiply_add(near, multiply_add(-x, near, 1.0F), near);
  } else {
    return 1 / x;
  }
}

/// Adds d/dx (1 / density  dp/dx) along one axis to a `sum`. The functions give the values so many
/// nodes away. `weights` are those of a second difference, each times its distance.
template <int Radius, class Real, class Weights, class Pressure, class Density>
SPILLWAY_PORTABLE Real add_dense_difference(Real sum, const Weights& weights,
                                            const Pressure& pressure, const Density& density) {
  constexpr auto half = static_cast<Real>(0.5);
  const Real here = pressure(0);
  Real passed_behind = half * density(0);
  Real passed_ahead = passed_behind;
  Real top = 0;
  Real bottom = 1;
  SPILLWAY_UNROLL
  for (int away = 1; away <= Radius; ++away) {
    const Real behind = multiply_add(half, density(-away), passed_behind);
    const Real ahead = multiply_add(half, density(away), passed_ahead);
    passed_behind += density(-away);
    passed_ahead += density(away);
    // Four fractions share one denominator, and so one reciprocal.
    const Real own_top = weights[away - 1] * multiply_add(pressure(away) - here, behind,
                                                          (pressure(-away) - here) * ahead);
    const Real own_bottom = behind * ahead;
    top = away % 2 == 0 ? multiply_add(top, own_bottom, own_top * bottom) : own_top;
    bottom = away % 2 == 0 ? bottom * own_bottom : own_bottom;
    if (away % 2 == 0 || away == Radius) {
      sum = multiply_add(top, reciprocal(bottom), sum);
    }
  }
  return sum;
}

/// As Update, for a density that varies.
template <class RealType, int Radius>
struct DenseUpdate {
  using Real = RealType;
  enum Input { pressure, density, before, squared_speed };
  static constexpr auto reads() {
    return Array{Reach::star(Radius), Reach::star(Radius), Reach{}, Reach{}};
  }
  static constexpr int outputs = 1;

  Array<Array<Real, Radius>, 3> weights;

  template <class Cell>
  SPILLWAY_PORTABLE Array<Real, 1> operator()(const Cell& cell) const {
    const Real sum = add_along<2>(cell, add_along<1>(cell, add_along<0>(cell, 0)));
    return {without_tiny(
        multiply_add(cell(squared_speed), cell(density) * sum, 2 * cell(pressure) - cell(before)))};
  }

 private:
  template <int Along, class Cell>
  SPILLWAY_PORTABLE Real add_along(const Cell& cell, Real sum) const {
    const auto line = [&cell](int input) SPILLWAY_INLINE {
      return [&cell, input](int away) SPILLWAY_INLINE {
        return cell(input, Along == 0 ? away : 0, Along == 1 ? away : 0, Along == 2 ? away : 0);
      };
    };
    return add_dense_difference<Radius>(sum, weights[Along], line(pressure), line(density));
  }
};

}  // namespace spillway::wave
