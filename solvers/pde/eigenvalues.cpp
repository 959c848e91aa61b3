#include "solvers/pde/eigenvalues.hpp"

#include <algorithm>
#include <cmath>

namespace spillway::pde {
namespace {

/// Fields in different units give entries of very different sizes, which would hide small ones.
void balance(Matrix& a) {
  constexpr int rounds = 4;
  for (std::size_t turn = 0; turn < rounds * a.size(); ++turn) {
    const std::size_t i = turn % a.size();
    double row = 0;
    double column = 0;
    for (std::size_t j = 0; j < a.size(); ++j) {
      row += j == i ? 0 : std::abs(a[i][j]);
      column += j == i ? 0 : std::abs(a[j][i]);
    }
    // Where either is empty, the diagonal holds an eigenvalue whatever the other has.
    const double factor = row > 0 && column > 0 ? std::sqrt(row) / std::sqrt(column) : 0;
    for (std::size_t j = 0; j < a.size(); ++j) {
      a[j][i] *= j == i ? 1 : factor;
      a[i][j] *= j == i ? 1 : (factor > 0 ? 1 / factor : 0);
    }
  }
}

/// A plane rotation of `first` and the row or column after it, which turns (a, b) into (r, 0).
struct Rotation {
  Rotation(std::size_t place, Complex a, Complex b) : first(place) {
    if (const double r = std::hypot(std::abs(a), std::abs(b)); r > 0) {
      c = a / r;
      s = b / r;
    }
  }

  void turn_rows(Matrix& m, std::size_t size) const {
    for (std::size_t j = 0; j < size; ++j) {
      const Complex upper = m[first][j];
      m[first][j] = std::conj(c) * upper + std::conj(s) * m[first + 1][j];
      m[first + 1][j] = c * m[first + 1][j] - s * upper;
    }
  }

  void turn_columns(Matrix& m, std::size_t size) const {
    for (std::size_t i = 0; i < size; ++i) {
      const Complex left = m[i][first];
      m[i][first] = c * left + s * m[i][first + 1];
      m[i][first + 1] = std::conj(c) * m[i][first + 1] - std::conj(s) * left;
    }
  }

  std::size_t first;
  Complex c = 1;
  Complex s = 0;
};

/// On the leading part of a Hessenberg matrix.
void qr_step(Matrix& a, std::size_t size, Complex shift) {
  std::vector<Rotation> rotations;
  for (std::size_t i = 0; i < size; ++i) {
    a[i][i] -= shift;
  }
  for (std::size_t i = 0; i + 1 < size; ++i) {
    rotations.emplace_back(i, a[i][i], a[i + 1][i]).turn_rows(a, size);
  }
  for (const Rotation& rotation : rotations) {
    rotation.turn_columns(a, size);
  }
  for (std::size_t i = 0; i < size; ++i) {
    a[i][i] += shift;
  }
}

}  // namespace

std::vector<Complex> eigenvalues_of(Matrix matrix) {
  constexpr int most_steps = 60;
  Matrix& a = matrix;
  balance(a);
  for (std::size_t column = 0; column + 2 < a.size(); ++column) {
    for (std::size_t row = a.size() - 1; row > column + 1; --row) {
      const Rotation rotation(row - 1, a[row - 1][column], a[row][column]);
      rotation.turn_rows(a, a.size());
      rotation.turn_columns(a, a.size());
    }
  }
  std::vector<Complex> values;
  for (std::size_t last = a.size(); last-- > 0;) {
    for (int step = 1; last > 0 && step <= most_steps; ++step) {
      const Complex below = a[last][last - 1];
      if (std::abs(below) <= 1e-15 * (std::abs(a[last][last]) + std::abs(a[last - 1][last - 1]))) {
        break;
      }
      // This is Wilkinson's shift, with a jolt now and then in case it goes round in circles.
      const Complex half = (a[last - 1][last - 1] - a[last][last]) / 2.0;
      const Complex root = std::sqrt(half * half + a[last - 1][last] * below);
      const Complex nearer =
          std::abs(half - root) < std::abs(half + root) ? half - root : half + root;
      qr_step(a, last + 1, a[last][last] + (step % 10 == 0 ? Complex(0.7, 0.4) * below : nearer));
    }
    values.push_back(a[last][last]);
  }
  return values;
}

Complex fastest_of(const std::vector<Complex>& rates) {
  return std::ranges::max(rates, {}, [](Complex rate) { return std::abs(rate); });
}

double growth_among(const std::vector<Complex>& eigenvalues) {
  double growth = 0;
  double largest = 0;
  for (const Complex value : eigenvalues) {
    growth = std::max(growth, value.real());
    largest = std::max(largest, std::abs(value));
  }
  return growth > 1e-7 * largest ? growth : 0;
}

}  // namespace spillway::pde
