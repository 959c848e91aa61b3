#include <cmath>
#include <numbers>
#include <numeric>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/errors.hpp"
#include "io/formula/centre_check.hpp"
#include "tests/support/dice.hpp"

namespace spillway::test {
namespace {

std::string random_formula(Dice& dice, int depth) {
  if (depth == 0 || dice.one_in(8)) {
    return dice.pick({"x", "y", "z", "x", "2", "3", "0.3", "pi", "0", "1"});
  }
  const std::string first = random_formula(dice, depth - 1);
  const std::string second = random_formula(dice, depth - 1);
  switch (dice.between(0, 5)) {
    case 0:
      return fmt::format("{}({})",
                         dice.pick({"sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "asinh",
                                    "exp", "abs", "sign", "rint", "floor", "ceil", "erf", "erfc"}),
                         first);
    case 1:
      return fmt::format("{}(1.5 + {}^2)", dice.pick({"ln", "log2", "log10", "sqrt", "acosh"}),
                         first);
    case 2:
      return fmt::format("{}({}, 4 + sin({}))", dice.pick({"min", "max", "mod", "atan2"}), first,
                         second);
    case 3:
      return fmt::format("(({}) < y ? {} : -x)", first, second);
    default:
      return fmt::format("({} {} {})", first, dice.pick({"+", "-", "*", "*", ">", "&&", "||"}),
                         second);
  }
}

TEST(Formula, FollowsTheUsualPrecedence) {
  const Triple<double> point{2, 3, 0.5};
  const std::vector<std::pair<std::string, double>> cases{{"-x^2", -4},
                                                          {"x^y^x", 512},
                                                          {"2^-x * y", 0.75},
                                                          {"y - x - 1", 0},
                                                          {"12 / x / y", 2},
                                                          {"(x + 1) * 2 / 4 - x", -0.5},
                                                          {"1 + x < y * 2", 1},
                                                          {"0 && 0 || z", 1},
                                                          {"x > y ? 1 : z > 0 ? 2 : 3", 2},
                                                          {"min(y, x, 7) + avg(x, y, 1)", 4},
                                                          {"mod(-1, y) + sum(.5, 5., 1E+1)", 17.5},
                                                          {"log(_e) * pow(x, y)", 8}};
  for (const auto& [text, value] : cases) {
    EXPECT_DOUBLE_EQ(Expression(text).at(point), value) << text;
  }
}

TEST(Formula, RefusesWhatIsNotOneFormula) {
  for (const char* text : {"", "x +", "2 x", "sin x", "sin(x, y)", "(x", "x)", "1,5", "x = 1", "t",
                           "x ? 1", "1e999", "rnd()", "0 < x < 1"}) {
    EXPECT_THROW(Expression{text}, InputError) << text;
  }
  EXPECT_THROW(Expression(std::string(5000, '-') + "x"), InputError);
}

TEST(Formula, LatticeGivesTheBitsOfSinglePoints) {
  Dice dice(1);
  const std::vector<double> xs{-1.5, 0.1, 2};
  const std::vector<double> ys{0.3, -0.7};
  const std::vector<double> zs{1.1, 4};
  for (int trial = 0; trial < 500; ++trial) {
    const Expression formula(random_formula(dice, 3));
    std::vector<double> values(6);
    formula.evaluate({xs, ys, zs}, values);
    for (std::size_t i = 0; i < values.size(); ++i) {
      EXPECT_EQ(values[i], formula.at({xs[i % 3], ys[i / 3], zs[i / 3]})) << formula.text();
    }
  }
}

TEST(Formula, BoundsHoldItsValuesSlopesAndCurvatures) {
  Dice dice(2);
  for (int trial = 0; trial < 5000; ++trial) {
    const Expression formula(random_formula(dice, 3));
    const double reach = dice.pick({1.0, 0.1, 0.01});
    Triple<double> point{};
    formula::Region region;
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] = dice.real(-2, 2);
      region[axis] = {point[axis] - reach * dice.real(0.1, 1),
                      point[axis] + reach * dice.real(0.1, 1)};
    }
    const formula::Bounds bounds = formula.bounds(region);
    const double value = formula.at(point);
    const double slack = 1e-12 * (1 + std::abs(value));
    ASSERT_TRUE(bounds.values.low - slack <= value && value <= bounds.values.high + slack)
        << formula.text();
    const auto axis = static_cast<int>(dice.between(0, 2));
    const double h = reach / 10;
    Triple<double> behind = point;
    Triple<double> ahead = point;
    behind[axis] -= h;
    ahead[axis] += h;
    if (!bounds.breaks[axis]) {
      const double first = formula.at(ahead) - value;
      const double second = first - (value - formula.at(behind));
      ASSERT_LE(std::abs(first), 1.001 * bounds.slope[axis] * h + slack) << formula.text();
      ASSERT_LE(std::abs(second), 1.001 * bounds.curvature[axis] * h * h + slack) << formula.text();
    }
  }
}

TEST(CellMeans, AddUpToTheIntegralOfASpotOfAnySizeAnywhere) {
  Dice dice(3);
  const Grid grid{.shape = {24, 20, 1}};
  for (int trial = 0; trial < 20; ++trial) {
    const double radius = std::pow(10, dice.real(-6, 0.2));
    const std::string square = fmt::format("((x - {})^2 + (y - {})^2) / {}", dice.real(8, 16),
                                           dice.real(8, 12), radius * radius);
    const Expression spot(trial % 2 == 0 ? "exp(-" + square + ")" : square + " < 1");
    const formula::CellMeans means({spot, grid}, formula::MeanQuality::conserving);
    std::vector<double> values(grid.cells());
    means.volume()->read({{0, 20}, {0, 1}}, values);
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    EXPECT_NEAR(sum / (std::numbers::pi * radius * radius), 1, 3e-4) << spot.text();

    std::vector<double> row(24);
    means.volume()->read({{10, 11}, {0, 1}}, row);
    EXPECT_TRUE(std::equal(row.begin(), row.end(), values.begin() + 240)) << spot.text();
  }
}

TEST(CellMeans, CentresSufficeOnlyWhereTheyKeepTheSum) {
  const auto suffice = [](const char* text) {
    const formula::CellMeans means({Expression(text), {.shape = {4000, 3000, 2000}}},
                                   formula::MeanQuality::conserving);
    return centres_suffice(means, {9e-4, 9e-4, 0.1});
  };
  for (const char* text :
       {"x * y * z", "x < 10", "exp(-((x - 99)^2 + (y - 70)^2 + (z - 50)^2) / 50)",
        "sin(x / 30) * cos(y / 40)", "x == 0.5"}) {
    EXPECT_TRUE(suffice(text)) << text;
  }
  for (const char* text : {"x < 10.3", "exp(-z / 3)", "1 + 1e9 * (abs(y - 777.2) < 1e-7)",
                           "exp(-((x - 99)^2 + (y - 70)^2 + (z - 50)^2) / 0.01)"}) {
    EXPECT_FALSE(suffice(text)) << text;
  }
}

}  // namespace
}  // namespace spillway::test
