#include "kernels/functions.hpp"

#include <cmath>
#include <functional>
#include <limits>

#include <gtest/gtest.h>

#include "tests/support/dice.hpp"

namespace spillway::test {
namespace {

template <class Real>
class PortableFunctions : public testing::Test {
 protected:
  /// The C library's long double is the reference. Results are compared in units of their last
  /// place, and those beyond the normal range must be 0 or infinite.
  static void expect_close(const char* name, Real found, long double exact, double x,
                           double units) {
    using Limits = std::numeric_limits<Real>;
    if (std::isnan(exact) || std::abs(exact) > Limits::max()) {
      ASSERT_TRUE(std::isnan(exact) ? std::isnan(found) : found == exact * HUGE_VALL)
          << name << " of " << x;
      return;
    }
    ASSERT_LE(std::abs(found - exact), units * Limits::epsilon() * std::abs(exact) + Limits::min())
        << name << " of " << x;
  }

  /// Of either sign, and any size from 2^-30 to 2^`most_bits`.
  Real draw(double most_bits) {
    const double size = dice_.one_in(2) ? std::exp2(dice_.real(-30, most_bits)) : dice_.real(0, 4);
    return static_cast<Real>(dice_.one_in(2) ? size : -size);
  }

 private:
  Dice dice_{1};
};

using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(PortableFunctions, Reals, );

TYPED_TEST(PortableFunctions, AreWithinAFewUnitsOfTheLastPlace) {
  using Real = TypeParam;
  struct Case {
    const char* name;
    std::function<Real(Real)> own;
    long double (*exact)(long double);
    double most_bits;
    double units = 4;
  };
  namespace own = portable;
  const std::vector<Case> cases{{"exp", [](Real x) { return own::exp(x); }, expl, 11},
                                {"ln", [](Real x) { return own::ln(x); }, logl, 120},
                                {"log2", [](Real x) { return own::log2(x); }, log2l, 120},
                                {"log10", [](Real x) { return own::log10(x); }, log10l, 120},
                                {"sin", [](Real x) { return own::sin(x); }, sinl, 15},
                                {"cos", [](Real x) { return own::cos(x); }, cosl, 15},
                                {"tan", [](Real x) { return own::tan(x); }, tanl, 15},
                                {"asin", [](Real x) { return own::asin(x); }, asinl, 1},
                                {"acos", [](Real x) { return own::acos(x); }, acosl, 1},
                                {"atan", [](Real x) { return own::atan(x); }, atanl, 120},
                                {"sinh", [](Real x) { return own::sinh(x); }, sinhl, 6},
                                {"cosh", [](Real x) { return own::cosh(x); }, coshl, 6},
                                {"tanh", [](Real x) { return own::tanh(x); }, tanhl, 120},
                                {"asinh", [](Real x) { return own::asinh(x); }, asinhl, 120},
                                {"acosh", [](Real x) { return own::acosh(x); }, acoshl, 120},
                                {"atanh", [](Real x) { return own::atanh(x); }, atanhl, 1},
                                {"erf", [](Real x) { return own::erf(x); }, erfl, 120, 8},
                                {"erfc", [](Real x) { return own::erfc(x); }, erfcl, 120, 64}};
  for (const Case& one : cases) {
    for (int trial = 0; trial < 20'000 && !this->HasFailure(); ++trial) {
      const Real x = trial < 3 ? static_cast<Real>(trial - 1) : this->draw(one.most_bits);
      this->expect_close(one.name, one.own(x), one.exact(x), x, one.units);
    }
    EXPECT_TRUE(std::isnan(one.own(std::numeric_limits<Real>::quiet_NaN()))) << one.name;
  }
}

TYPED_TEST(PortableFunctions, OfTwoOperandsAreToo) {
  for (int trial = 0; trial < 50'000 && !this->HasFailure(); ++trial) {
    const TypeParam a = trial % 50 == 0 ? 0 : this->draw(20);
    const TypeParam b = trial % 3 == 0 ? std::round(this->draw(3)) + 0 : this->draw(3);
    this->expect_close("pow", portable::pow(a, b), powl(a, b), a, 8);
    this->expect_close("atan2", portable::atan2(a, b), atan2l(a, b), a, 4);
  }
}

}  // namespace
}  // namespace spillway::test
