#include "solvers/pde/closures.hpp"

#include <cmath>
#include <numeric>

namespace spillway::pde {
namespace {

using Given = Condition::Given;
using Weights = std::vector<long double>;

Closure<double> empty_closure(Given given, int cells) {
  return {cells, given != Given::nothing ? 1 : 0, given == Given::value ? 1 : 0, {}};
}

/// Lengths are in cells from the face, inwards.
long double centre_of(int cell) {
  return cell + 0.5L;
}

/// The polynomial of some degree that meets the datum, and is nearest to the cells by least
/// squares.
Closure<double> fitted(Given given, int degree, int cells) {
  constexpr int ghosts = Closure<double>::most_ghosts;
  // Each power's values at the cells and then at the ghosts, made orthonormal over the cells.
  std::vector<Weights> basis;
  const auto dot = [cells](const Weights& a, const Weights& b) {
    return std::inner_product(a.begin(), a.begin() + cells, b.begin(), 0.0L);
  };
  const auto place_of = [cells](int i) { return i < cells ? centre_of(i) : -centre_of(i - cells); };
  for (int power = given == Given::value ? 1 : 0; power <= degree;
       power += power == 0 && given == Given::gradient ? 2 : 1) {
    Weights next(cells + ghosts);
    for (int i = 0; i < cells + ghosts; ++i) {
      next[i] = std::pow(place_of(i), power);
    }
    for (std::size_t turn = 0; turn < 2 * basis.size(); ++turn) {
      const Weights& earlier = basis[turn % basis.size()];
      const long double share = dot(next, earlier);
      std::ranges::transform(next, earlier, next.begin(),
                             [&](auto a, auto b) { return a - share * b; });
    }
    const long double norm = std::sqrt(dot(next, next));
    std::ranges::transform(next, next.begin(), [&](auto value) { return value / norm; });
    basis.push_back(std::move(next));
  }
  Closure<double> closure = empty_closure(given, cells);
  for (int ghost = 0; ghost < ghosts; ++ghost) {
    // The datum's own part of the polynomial is 1, or a line that rises outwards.
    long double of_datum = given == Given::value ? 1 : centre_of(ghost);
    for (int cell = 0; cell < cells; ++cell) {
      long double weight = 0;
      for (const Weights& one : basis) {
        weight += one[cell] * one[cells + ghost];
      }
      closure.weights[ghost][cell] = static_cast<double>(weight);
      of_datum -= weight * (given == Given::value ? 1 : -centre_of(cell));
    }
    closure.weights[ghost][0] = given == Given::nothing ? 0 : static_cast<double>(of_datum);
  }
  return closure;
}

/// Each ghost follows from its mirror image, or from the last cell of a short axis.
Closure<double> mirrored(Given given, int cells) {
  Closure<double> closure = empty_closure(given, cells);
  for (int ghost = 0; ghost < Closure<double>::most_ghosts; ++ghost) {
    const int image = std::min(ghost, cells - 1);
    const double ratio = (ghost + 0.5) / (image + 0.5);
    closure.weights[ghost][image] = given == Given::value ? -ratio : 1;
    closure.weights[ghost][0] = given == Given::value ? 1 + ratio : ghost + image + 1;
  }
  return closure;
}

}  // namespace

int highest_closure_order(int axis, const Discretisation& scheme) {
  const Index count = scheme.grid.shape[axis];
  return std::min(scheme.order,
                  count >= Closure<double>::most_cells + 2 ? 8 : (count >= 6 ? 4 : 2));
}

Closure<double> closure_for(Given given, Kind difference, int axis, const Discretisation& scheme,
                            int order, bool lets_out) {
  const Index count = scheme.grid.shape[axis];
  given = lets_out ? Given::nothing : given;
  const bool is_gradient = given == Given::gradient;
  Closure<double> closure{};
  if (order == 8) {
    // A polynomial through just enough cells would be unstable.
    const bool bends = difference == Kind::second || difference == Kind::flux;
    closure = fitted(given, is_gradient && bends ? 8 : 7, Closure<double>::most_cells);
  } else if (order == 4) {
    closure = fitted(given, is_gradient ? 4 : 3, given == Given::value ? 3 : 4);
  } else if (given == Given::nothing) {
    closure = fitted(given, 1, 2);
  } else if (given == Given::value && difference == Kind::limited) {
    closure = datum_closure();  // A mirror image could lie beyond the extremes.
  } else {
    closure =
        mirrored(given, static_cast<int>(std::min<Index>(scheme.radius_of(difference), count)));
  }
  for (auto& weights : closure.weights.items) {
    weights[0] *= is_gradient ? scheme.grid.spacing[axis] : 1;
  }
  return closure;
}

Closure<double> coefficient_closure(int axis, const Discretisation& scheme) {
  const auto cells = static_cast<int>(std::min<Index>(scheme.order + 2, scheme.grid.shape[axis]));
  Closure<double> closure = fitted(Given::nothing, std::max(cells - 2, 0), std::max(cells - 1, 1));
  closure.cells = cells;
  return closure;
}

Closure<double> datum_closure() {
  Closure<double> closure = empty_closure(Given::value, 1);
  for (auto& weights : closure.weights.items) {
    weights[0] = 1;
  }
  return closure;
}

/// These are from the eigenvalues of the matrices, on 16 to 41 cells.
double closure_stiffening(Kind difference, int order) {
  if (difference == Kind::first) {
    return order == 4 ? 2.27 : 1.34;
  }
  return order == 4 ? 1.16 : 1;
}

}  // namespace spillway::pde
