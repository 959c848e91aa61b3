#include "solvers/elastic/keys.hpp"

#include "solvers/propagation/keys.hpp"
#include "solvers/sections/keys.hpp"

namespace spillway::elastic {

const Schema& property_keys() {
  using namespace schema;
  static const Schema keys = table({
      {"vp", field(), "The speed of P waves in m/s, which is required"},
      {"vs", field(), "The speed of S waves in m/s, which is required. 0 is a fluid"},
      {"density", field(), "kg/m³, and required. 0 is a void; such a material needs no other key"},
      {"qp", field(), "The constant quality factor of P waves, 4 or more", "No loss"},
      {"qs", field(), "That of S waves. A solid needs both or neither", "No loss"},
  });
  return keys;
}

const Schema& section_keys() {
  using namespace schema;
  static const Schema keys = property_keys().with({
      {"reference_frequency", number(),
       "Hz. With loss, `vp` and `vs` are the phase velocities there",
       "The sources' main frequency"},
      {"order", integer(), "In space: 4 or 8", "4"},
  });
  return keys;
}

const Schema& moment_keys() {
  using namespace schema;
  static const Schema keys = table({{"xx", number(), "N m/s", "0"},
                                    {"yy", number(), "N m/s", "0"},
                                    {"zz", number(), "N m/s", "0"},
                                    {"yz", number(), "N m/s, for zy too", "0"},
                                    {"xz", number(), "N m/s, for zx too", "0"},
                                    {"xy", number(), "N m/s, for yx too", "0"}});
  return keys;
}

const Schema& source_keys() {
  using namespace schema;
  static const Schema keys = propagation::source_keys().with({
      {"force", triple(), "N, times the wavelet. z is down"},
      {"moment_rate", moment_keys(),
       "[A moment tensor's rate](elastic.md#source), times the wavelet. A source needs this or a "
       "`force`, and may have both"},
  });
  return keys;
}

const Schema& boundary_keys() {
  using namespace schema;
  static const Schema keys = boundary(
      face({propagation::absorbing_face(), of_type("free", "No traction acts on the end nodes", {}),
            of_type("rigid",
                    "A solid is held still on the end nodes, and a fluid slides along them", {})})
          .titled("elastic-face", "A face in a deck of elastic waves"));
  return keys;
}

Keys deck_sections() {
  Keys properties = property_keys().keys;
  for (Key& key : properties) {
    key.schema = schema::number();
  }
  return propagation::sections_of_waves(
      {"elastic", section_keys(),
       "[Elastic waves](elastic.md). With materials, each of those has the first five "
       "keys instead"},
      properties,
      {"source", schema::list(source_keys()), "[Forces and moments](elastic.md#source)"},
      boundary_keys(), {schema::receivers_section(propagation::receiver_keys())});
}

}  // namespace spillway::elastic
