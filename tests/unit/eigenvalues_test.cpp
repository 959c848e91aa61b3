#include "solvers/pde/eigenvalues.hpp"

#include <algorithm>

#include <gtest/gtest.h>

#include "tests/support/dice.hpp"

namespace spillway::test {
namespace {

using pde::Complex;

/// A companion matrix has its polynomial's roots, in whatever units its rows are.
TEST(Eigenvalues, AreTheRootsOfACompanionMatrix) {
  Dice dice(1);
  for (int trial = 0; trial < 300; ++trial) {
    const Index size = dice.between(1, 6);
    const double unit = dice.pick({1.0, 1e3, 1e-3});
    std::vector<Complex> roots;
    std::vector<Complex> polynomial{1};
    for (Index i = 0; i < size; ++i) {
      const bool is_conjugate = i % 2 == 1 && trial % 2 == 0;
      roots.push_back(is_conjugate ? std::conj(roots.back())
                                   : unit * Complex{dice.real(-2, 2), dice.real(-2, 2)});
      polynomial.emplace_back(0);
      for (Index power = i + 1; power > 0; --power) {
        polynomial[power] -= roots.back() * polynomial[power - 1];
      }
    }
    pde::Matrix matrix(size, std::vector<Complex>(size));
    for (Index i = 0; i < size; ++i) {
      matrix[0][i] = -polynomial[i + 1];
      if (i > 0) {
        matrix[i][i - 1] = 1;
      }
    }
    const std::vector<Complex> found = pde::eigenvalues_of(matrix);
    for (const Complex root : roots) {
      const auto distance = [&](Complex value) { return std::abs(value - root); };
      ASSERT_LT(distance(std::ranges::min(found, {}, distance)), 1e-8 * unit) << trial;
    }
  }
}

}  // namespace
}  // namespace spillway::test
