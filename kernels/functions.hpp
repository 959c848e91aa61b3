#pragma once

#include "kernels/values.hpp"

// The functions of formulas, for point updates. Processors' own libraries differ in the last bits,
// so these use only operations that IEEE 754 rounds exactly. They have no branches, so that loops
// vectorise, and no standard header, so that NVRTC compiles them.
namespace spillway::portable {

/// Picks by precision.
template <class Real, class T>
constexpr T by_precision(T single, T twice) {
  return sizeof(Real) == sizeof(float) ? single : twice;
}

template <class Real>
struct Format {
  using Bits = Either<sizeof(Real) == sizeof(float), unsigned, unsigned long>;
  static constexpr int fraction_bits = by_precision<Real>(23, 52);
  static constexpr int bias = by_precision<Real>(127, 1023);
  /// A whole number that is added to this lies in the sum's last bits.
  static constexpr auto shift = static_cast<Real>(by_precision<Real>(0x1.8p23, 0x1.8p52));
};

template <class To, class From>
SPILLWAY_PORTABLE To with_bits_of(From value) {
#ifdef __CUDACC_RTC__
  To result;
  memcpy(&result, &value, sizeof(result));
  return result;
#else
  return __builtin_bit_cast(To, value);
#endif
}

template <class Real>
SPILLWAY_PORTABLE Real infinity() {
  using F = Format<Real>;
  return with_bits_of<Real>(typename F::Bits{2 * F::bias + 1} << F::fraction_bits);
}

template <class Real>
SPILLWAY_PORTABLE Real not_a_number() {
  using F = Format<Real>;
  return with_bits_of<Real>(typename F::Bits{4 * F::bias + 3} << (F::fraction_bits - 1));
}

template <class Real>
SPILLWAY_PORTABLE Real floor(Real x) {
#ifdef __CUDA_ARCH__
  return ::floor(x);
#else
  if constexpr (sizeof(Real) == sizeof(float)) {
    return __builtin_floorf(x);
  } else {
    return __builtin_floor(x);
  }
#endif
}

template <class Real>
SPILLWAY_PORTABLE Real sqrt(Real x) {
#ifdef __CUDA_ARCH__
  return ::sqrt(x);
#else
  if constexpr (sizeof(Real) == sizeof(float)) {
    return __builtin_sqrtf(x);
  } else {
    return __builtin_sqrt(x);
  }
#endif
}

template <class Real>
SPILLWAY_PORTABLE Real abs(Real x) {
  return magnitude_of(x);
}

template <class Real>
SPILLWAY_PORTABLE Real ceil(Real x) {
  return -floor(-x);
}

template <class Real>
SPILLWAY_PORTABLE Real rint(Real x) {
  return floor(x + Real{0.5});
}

template <class Real>
SPILLWAY_PORTABLE Real sign(Real x) {
  return (x > 0 ? Real{1} : Real{0}) - (x < 0 ? Real{1} : Real{0});
}

template <class Real>
SPILLWAY_PORTABLE Real min(Real a, Real b) {
  return smaller(a, b);
}

template <class Real>
SPILLWAY_PORTABLE Real max(Real a, Real b) {
  return larger(a, b);
}

template <class Real>
SPILLWAY_PORTABLE Real mod(Real a, Real b) {
  return a - b * floor(a / b);
}

/// The sum of `Coefficients::at(k)` x^k, for k below `Terms`.
template <class Coefficients, int Terms, int First = 0, class Real>
SPILLWAY_PORTABLE Real series(Real x) {
  constexpr auto own = static_cast<Real>(Coefficients::at(First));
  if constexpr (First + 1 == Terms) {
    return own;
  } else {
    return multiply_add(series<Coefficients, Terms, First + 1>(x), x, own);
  }
}

/// 1 / (`Start` + `Step` k)!
template <int Start, int Step>
struct InverseFactorials {
  static constexpr double at(int k) {
    double factorial = 1;
    for (int factor = 2; factor <= Start + Step * k; ++factor) {
      factorial *= factor;
    }
    return 1 / factorial;
  }
};

/// 1/3, 1/5, 1/7, ...
struct InverseOdds {
  static constexpr double at(int k) { return 1.0 / (2 * k + 3); }
};

/// A number as a rounded part and a small rest.
template <class Real>
struct Split {
  Real high;
  Real low;
};

template <class Real>
SPILLWAY_PORTABLE Split<Real> ln_2() {
  constexpr double nearest = 0x1.62e42fefa39efp-1;
  constexpr auto high = static_cast<Real>(nearest);
  return {high, static_cast<Real>(nearest - high + 0x1.abc9e3b39803fp-56)};
}

/// For a whole `n` within the normal exponents.
template <class Real>
SPILLWAY_PORTABLE Real power_of_two(Real n) {
  using F = Format<Real>;
  const auto bits = with_bits_of<typename F::Bits>(n + F::shift);
  return with_bits_of<Real>((bits + F::bias) << F::fraction_bits);
}

/// e^x - 1, for |x| up to 0.35.
template <class Real>
SPILLWAY_PORTABLE Real small_exp_less_one(Real x) {
  return multiply_add(x * x, series<InverseFactorials<2, 1>, by_precision<Real>(6, 12)>(x), x);
}

/// e^(x + `rest`), where the second is a small correction.
template <class Real>
SPILLWAY_PORTABLE Real exp(Real x, Real rest = 0) {
  constexpr auto beyond_range = static_cast<Real>(by_precision<Real>(110, 760));
  constexpr auto log2_e = static_cast<Real>(1.4426950408889634);
  const Real bounded = max(min(x, beyond_range), -beyond_range);
  const Real n = rint(bounded * log2_e);
  const Real near_zero = multiply_add(-n, ln_2<Real>().high, bounded) +
                         multiply_add(-n, ln_2<Real>().low, bounded == x ? rest : Real{0});
  // Two factors reach both infinity and the subnormal numbers.
  const Real half = floor(n / 2);
  return (1 + small_exp_less_one(near_zero)) * power_of_two(half) * power_of_two(n - half);
}

template <class Real>
SPILLWAY_PORTABLE Real exp_less_one(Real x) {
  const Real near = small_exp_less_one(x);
  const Real far = exp(x) - 1;
  return abs(x) < static_cast<Real>(0.35) ? near : far;
}

/// A positive number as 2^`high` e^`low`, with the second factor near 1.
template <class Real>
SPILLWAY_PORTABLE Split<Real> logarithm_parts(Real x) {
  using F = Format<Real>;
  using Bits = typename F::Bits;
  const bool subnormal = x < power_of_two<Real>(1 - F::bias);
  const auto bits = with_bits_of<Bits>(x * (subnormal ? Real{0x1p64} : Real{1}));
  const Real exponent =
      with_bits_of<Real>(with_bits_of<Bits>(Real{F::shift}) + (bits >> F::fraction_bits)) -
      F::shift;
  const Real fraction = with_bits_of<Real>((bits & ((Bits{1} << F::fraction_bits) - 1)) |
                                           with_bits_of<Bits>(Real{1}));
  const bool halved = fraction > static_cast<Real>(1.4142135623730951);
  const Real excess = fraction * (halved ? Real{0.5} : Real{1}) - 1;
  // ln(1 + f) = 2 atanh(s), with s = f / (2 + f), and 2 s = f - s f.
  const Real s = excess / (2 + excess);
  const Real tail = 2 * s * s * series<InverseOdds, by_precision<Real>(4, 10)>(s * s);
  return {
      exponent - (subnormal ? Real{F::bias + 64} : Real{F::bias}) + (halved ? Real{1} : Real{0}),
      multiply_add(s, tail - excess, excess)};
}

/// Gives `usual` for a finite, positive `x`, and otherwise its logarithm.
template <class Real>
SPILLWAY_PORTABLE Real unless_logarithm_ends(Real x, Real usual) {
  const Real above = x < infinity<Real>() ? usual : x;
  const Real below = x == 0 ? -infinity<Real>() : not_a_number<Real>();
  return x > 0 ? above : below;
}

template <class Real>
SPILLWAY_PORTABLE Real ln(Real x) {
  const Split<Real> parts = logarithm_parts(x);
  const Real rest = multiply_add(parts.high, ln_2<Real>().low, parts.low);
  return unless_logarithm_ends(x, multiply_add(parts.high, ln_2<Real>().high, rest));
}

template <class Real>
SPILLWAY_PORTABLE Real log2(Real x) {
  const Split<Real> parts = logarithm_parts(x);
  return unless_logarithm_ends(
      x, multiply_add(parts.low, static_cast<Real>(1.4426950408889634), parts.high));
}

template <class Real>
SPILLWAY_PORTABLE Real log10(Real x) {
  return ln(x) * static_cast<Real>(0.4342944819032518);
}

/// ln(1 + x), which makes up for the rounding of that sum.
template <class Real>
SPILLWAY_PORTABLE Real ln_one_plus(Real x) {
  const Real sum = 1 + x;
  const Real lost = (x - (sum - 1)) / sum;
  return ln(sum) + (abs(lost) < 1 ? lost : Real{0});
}

template <class Real>
SPILLWAY_PORTABLE Real pow(Real base, Real exponent) {
  const Real size = abs(base);
  const Split<Real> parts = logarithm_parts(size);
  const Real logarithm = ln(size);
  const Real logarithm_rest = multiply_add(parts.high, ln_2<Real>().high, -logarithm) +
                              multiply_add(parts.high, ln_2<Real>().low, parts.low);
  const Real product = exponent * logarithm;
  const Real rest = multiply_add(exponent, logarithm, -product) + exponent * logarithm_rest;
  const Real grown = exp(product, rest);
  const Real magnitude = size == 1 ? Real{1} : grown;
  const Real with_sign = mod(exponent, Real{2}) == 1 ? -magnitude : magnitude;
  const Real of_negative = floor(exponent) == exponent ? with_sign : not_a_number<Real>();
  const Real result = base < 0 ? of_negative : magnitude;
  return exponent == 0 ? Real{1} : result;
}

/// sin(x + `quarters` pi / 2)
template <class Real>
SPILLWAY_PORTABLE Real turned_sine(Real x, Real quarters) {
  constexpr double quarter = 0x1.921fb54442d18p0;
  constexpr double quarter_rest = 0x1.1a62633145c07p-54;
  constexpr auto first = static_cast<Real>(quarter);
  constexpr auto second = static_cast<Real>(quarter - first + quarter_rest);
  constexpr auto third = static_cast<Real>(quarter - first - second + quarter_rest);
  const Real n = rint(x * static_cast<Real>(1 / quarter));
  const Real reduced =
      multiply_add(-n, third, multiply_add(-n, second, multiply_add(-n, first, x)));
  // The bound only acts where x is too large to hold a phase.
  const Real r = max(min(reduced, Real{1}), Real{-1});
  constexpr int terms = by_precision<Real>(4, 8);
  const Real s = -(r * r);
  const Real sine = multiply_add(r * s, series<InverseFactorials<3, 2>, terms>(s), r);
  const Real cosine = series<InverseFactorials<0, 2>, terms + 2>(s);
  const Real quadrant = mod(n + quarters, Real{4});
  const Real value = mod(quadrant, Real{2}) == 0 ? sine : cosine;
  return quadrant < 2 ? value : -value;
}

template <class Real>
SPILLWAY_PORTABLE Real sin(Real x) {
  return turned_sine(x, Real{0});
}

template <class Real>
SPILLWAY_PORTABLE Real cos(Real x) {
  return turned_sine(x, Real{1});
}

template <class Real>
SPILLWAY_PORTABLE Real tan(Real x) {
  return sin(x) / cos(x);
}

template <class Real>
SPILLWAY_PORTABLE Real atan2(Real y, Real x) {
  constexpr auto pi = static_cast<Real>(3.141592653589793);
  const bool steep = abs(y) > abs(x);
  const Real quotient = (steep ? abs(x) : abs(y)) / (steep ? abs(y) : abs(x));
  const Real ratio = abs(x) + abs(y) == 0 ? Real{0} : quotient;
  const bool turned = ratio > static_cast<Real>(0.41421356237309503);
  const Real from_diagonal = (ratio - 1) / (ratio + 1);
  const Real r = turned ? from_diagonal : ratio;
  const Real s = -(r * r);
  const Real octant = multiply_add(r * s, series<InverseOdds, by_precision<Real>(8, 20)>(s), r) +
                      (turned ? pi / 4 : Real{0});
  const Real quadrant = steep ? pi / 2 - octant : octant;
  const Real half = x < 0 ? pi - quadrant : quadrant;
  return y < 0 ? -half : half;
}

template <class Real>
SPILLWAY_PORTABLE Real atan(Real x) {
  return atan2(x, Real{1});
}

template <class Real>
SPILLWAY_PORTABLE Real asin(Real x) {
  return atan2(x, sqrt((1 - x) * (1 + x)));
}

template <class Real>
SPILLWAY_PORTABLE Real acos(Real x) {
  return atan2(sqrt((1 - x) * (1 + x)), x);
}

template <class Real>
SPILLWAY_PORTABLE Real sinh(Real x) {
  const Real rise = exp_less_one(abs(x));
  return sign(x) * (rise + 1 / (1 + 1 / rise)) / 2;
}

template <class Real>
SPILLWAY_PORTABLE Real cosh(Real x) {
  const Real grown = exp(abs(x));
  return (grown + 1 / grown) / 2;
}

template <class Real>
SPILLWAY_PORTABLE Real tanh(Real x) {
  const Real rise = exp_less_one(2 * min(abs(x), Real{20}));
  return sign(x) * rise / (rise + 2);
}

template <class Real>
SPILLWAY_PORTABLE Real asinh(Real x) {
  const Real size = abs(x);
  const Real inverse = 1 / size;
  return sign(x) * ln_one_plus(size + size / (inverse + sqrt(inverse * inverse + 1)));
}

template <class Real>
SPILLWAY_PORTABLE Real acosh(Real x) {
  return ln_one_plus(x - 1 + sqrt(x - 1) * sqrt(x + 1));
}

template <class Real>
SPILLWAY_PORTABLE Real atanh(Real x) {
  return sign(x) * ln_one_plus(2 * abs(x) / (1 - abs(x))) / 2;
}

/// e^(-x^2) / sqrt(pi)
template <class Real>
SPILLWAY_PORTABLE Real bell(Real x) {
  const Real square = x * x;
  return exp(-square, multiply_add(-x, x, square)) * static_cast<Real>(0.5641895835477563);
}

/// 2^k / (2 k + 1)!!
struct ErrorSeries {
  static constexpr double at(int k) { return k == 0 ? 1 : at(k - 1) * 2 / (2 * k + 1); }
};

/// Below this the error function is a series, and above it a continued fraction.
template <class Real>
constexpr Real end_of_error_series() {
  return Real{1.5};
}

template <class Real>
SPILLWAY_PORTABLE Real near_erf(Real x) {
  return 2 * x * bell(x) * series<ErrorSeries, by_precision<Real>(15, 26)>(x * x);
}

template <int Depth, int Level = 1, class Real>
SPILLWAY_PORTABLE Real error_fraction(Real twice_square) {
  const Real own = twice_square + Real{4 * Level - 3};
  if constexpr (Level == Depth) {
    return own;
  } else {
    return own - Real{2 * Level * (2 * Level - 1)} / error_fraction<Depth, Level + 1>(twice_square);
  }
}

/// For x above 0.
template <class Real>
SPILLWAY_PORTABLE Real far_erfc(Real x) {
  const Real bounded = min(x, Real{30});
  return 2 * bounded * bell(bounded) /
         error_fraction<by_precision<Real>(12, 48)>(2 * bounded * bounded);
}

template <class Real>
SPILLWAY_PORTABLE Real erf(Real x) {
  const Real near = near_erf(x);
  const Real far = sign(x) * (1 - far_erfc(abs(x)));
  return abs(x) < end_of_error_series<Real>() ? near : far;
}

template <class Real>
SPILLWAY_PORTABLE Real erfc(Real x) {
  const Real near = 1 - near_erf(x);
  const Real tail = far_erfc(abs(x));
  const Real far = x < 0 ? 2 - tail : tail;
  return abs(x) < end_of_error_series<Real>() ? near : far;
}

}  // namespace spillway::portable
