#include "solvers/pde/keys.hpp"

#include "solvers/pde/calculus.hpp"
#include "solvers/sections/keys.hpp"

namespace spillway::pde {

const Schema& section_keys() {
  using namespace schema;
  static const Schema unknown = table({
      {"initial", field(), "Its value at t = 0, without fields or derivatives", "0"},
      {"rate", number_or_formula(), "∂u/∂t. Give this or `acceleration`"},
      {"acceleration", number_or_formula(), "∂²u/∂t²"},
      {"initial_rate", field(), "∂u/∂t at t = 0, with an acceleration", "0"},
      {"noise", number(), "Adds uniform noise from −`noise` to +`noise`", "0"},
      {"seed", integer(), "The noise depends on this, the field's name and a cell's place alone",
       "0"},
      {"boundary", boundary_keys(), "This field's own [faces](pde.md#faces)", "`[boundary]`"},
  });
  static const Schema keys = table({
      {"order", integer(), "In space: 2, 4 or 8", "2"},
      {"method", choice({method_names.begin(), method_names.end()}),
       "Euler's method, the midpoint rule, or the classic Runge-Kutta method", R"(`"euler"`)"},
      {"constants", named_values(field()),
       "A formula may use `x`, `y`, `z` and other constants. `output.fields` may name one that is "
       "a file and is used"},
      {"define", named_values(number_or_formula()), "Named terms: any formulas, in any order"},
      {"fields", named_values(unknown), "The unknowns"},
  });
  return keys;
}

const Schema& boundary_keys() {
  using namespace schema;
  static const Key value{"value", number_or_formula(),
                         "It may use `x`, `y`, `z`, `t` and constants"};
  static const Schema keys =
      boundary(face({of_type("insulated", "The default: a gradient of 0", {}),
                     of_type("fixed", "A given value", {value}),
                     of_type("gradient", "A given gradient, along the outward normal", {value}),
                     periodic_face()})
                   .titled("pde-face", "A face in a deck of typed equations"));
  return keys;
}

Keys deck_sections() {
  return {{"pde", section_keys(), "[Your own equations](pde.md)"},
          schema::boundary_section(boundary_keys()),
          schema::time_section(schema::time())};
}

}  // namespace spillway::pde
