#pragma once

#include "core/grid.hpp"
#include "solvers/pde/terms.hpp"

namespace spillway::pde {

enum class Method { euler, rk2, rk4 };

inline constexpr std::array<std::string_view, 3> method_names{"euler", "rk2", "rk4"};

struct Discretisation {
  Grid grid;
  int order;
  Method method;
  double dt;

  /// How many cells a difference reads each way.
  int radius_of(Kind kind) const { return order / 2 + (kind >= Kind::upwind ? 1 : 0); }
};

/// Its coordinate along its own axis.
inline double place_of_face(const Grid& grid, int face) {
  return face % 2 == 0 ? grid.origin[face / 2] : grid.far_face(face / 2);
}

/// `laplace`, `dx` and the like.
std::vector<formula::OwnFunction> derivative_functions();

/// One of those, as differences along the axes that the grid spans.
TermId derivative(Terms& terms, const Discretisation& scheme, std::string_view name,
                  const std::vector<TermId>& operands);

/// An axis of one cell that such a function names, if it names any.
std::optional<char> flat_axis_in(std::string_view name, const Grid& grid);

}  // namespace spillway::pde
