#include "solvers/maxwell/keys.hpp"

#include "solvers/propagation/keys.hpp"
#include "solvers/sections/keys.hpp"

namespace spillway::maxwell {
namespace {

Schema poles_with(const Keys& keys, std::string_view title, std::string_view meaning) {
  const Schema pole = schema::table(keys).titled(title, meaning);
  return schema::either({schema::list(pole), pole});
}

}  // namespace

const Schema& material_keys() {
  using namespace schema;
  static const Key strength{"strength", number(), "Δε"};
  static const Key frequency{"frequency", number(), "ω₀ / 2π, in Hz"};
  static const Key damping{"damping", number(), "γ, in 1/s"};
  static const Schema keys = table({
      {"permittivity", field(), "Relative to vacuum; with poles, its value at high frequency", "1"},
      {"permeability", field(), "Relative to vacuum", "1"},
      {"conductivity", field(), "S/m, however high", "0"},
      {"debye",
       poles_with({strength, {"time", number(), "τ, in seconds"}}, "debye-pole",
                  "It adds Δε / (1 − iωτ) to the permittivity"),
       "Up to 16 poles"},
      {"drude",
       poles_with({frequency, damping}, "drude-pole",
                  "It adds −ω₀² / (ω² + iγω) to the permittivity"),
       "Up to 16 poles"},
      {"lorentz",
       poles_with({strength, frequency, damping}, "lorentz-pole",
                  "It adds Δε ω₀² / (ω₀² − ω² − iγω) to the permittivity"),
       "Up to 16 poles"},
      {"perfect_conductor", boolean(),
       "E is 0 in its cells and on their edges. It has no other properties", "`false`"},
  });
  return keys;
}

const Schema& source_keys() {
  using namespace schema;
  static const Schema keys = propagation::source_keys().with({
      {"type", choice({"electric", "magnetic"}), "The kind of dipole", R"(`"electric"`)"},
      {"direction", either({triple(), choice({"x", "y", "z"})}), "It is made a unit vector",
       "Along z; in 2D and 1D, along the last axis of one cell"},
  });
  return keys;
}

const Schema& boundary_keys() {
  using namespace schema;
  static const Schema keys = boundary(
      face({propagation::absorbing_face(), of_type("conductor", "E along the face is 0", {}),
            of_type("magnetic", "H along the face is 0", {}), periodic_face()})
          .titled("maxwell-face", "A face in a deck of Maxwell's equations"));
  return keys;
}

Keys deck_sections() {
  Keys uniform = material_keys().keys;
  for (Key& key : uniform) {
    key.schema = std::ranges::count(key.schema.names(), "file") > 0 ? schema::number() : key.schema;
  }
  return propagation::sections_of_waves(
      {"maxwell", material_keys(),
       "[Maxwell's equations](maxwell.md). With materials, each of those has these "
       "keys instead"},
      uniform, {"source", schema::list(source_keys()), "[Dipoles](maxwell.md#source)"},
      boundary_keys(), {});
}

}  // namespace spillway::maxwell
