#include "solvers/cahn_hilliard/keys.hpp"

#include "solvers/sections/keys.hpp"

namespace spillway::cahn_hilliard {

const Schema& section_keys() {
  using namespace schema;
  static const Schema keys = table({
      {"initial", field(), "c at t = 0, which is required"},
      {"noise", number(), "Adds uniform noise from −`noise` to +`noise`", "0"},
      {"seed", integer(), "The noise depends on this and on a cell's place alone", "0"},
      {"c_alpha", number(), "One well", "0.3"},
      {"c_beta", number(), "The other well", "0.7"},
      {"barrier", number(), "ρ", "5"},
      {"kappa", number(), "κ", "2"},
      {"mobility", number(), "M", "5"},
  });
  return keys;
}

const Schema& boundary_keys() {
  using namespace schema;
  static const Schema keys =
      boundary(face({of_type("no_flux", "The default", {}),
                     of_type("insulated", "The same as `no_flux`", {}), periodic_face()})
                   .titled("cahn-hilliard-face", "A face in a deck of phase separation"));
  return keys;
}

Keys deck_sections() {
  return {{"cahn_hilliard", section_keys(), "[Phase separation](cahn-hilliard.md)"},
          schema::boundary_section(boundary_keys()),
          schema::time_section(schema::time())};
}

}  // namespace spillway::cahn_hilliard
