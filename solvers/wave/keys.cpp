#include "solvers/wave/keys.hpp"

#include "solvers/propagation/keys.hpp"
#include "solvers/sections/keys.hpp"
#include "solvers/wave/property_rules.hpp"

namespace spillway::wave {

const Schema& property_keys() {
  using namespace schema;
  static const Schema declared = table({
      {keys::velocity.name, field(),
       "m/s, and required. With loss, it is the phase velocity at `reference_frequency`"},
      {keys::density.name, field(), "kg/m³. The greatest may be a million times the least",
       "Uniform"},
      {keys::absorption.name, field(),
       "Of the amplitude, at `reference_frequency`; up to 12.9 dB in a wavelength", "0"},
      {keys::quality.name, field(), "A constant quality factor, 2 or more, in place of that"},
  });
  return declared;
}

const Schema& shared_keys() {
  using namespace schema;
  static const Schema declared = table({
      {keys::power.name, field(), "Absorption goes as the frequency to this power, from 1 to 1.5",
       "1"},
      {keys::frequency.name, number(),
       "Hz. `absorption_db_per_cm` needs it: give 1e6 for dB/(cm MHz)",
       "For `q`, the sources' main frequency"},
      {keys::initial.name, field(),
       "[The pressure at t = 0](ultrasound.md#an-initial-pressure), Pa", "0"},
  });
  return declared;
}

const Schema& section_keys() {
  using namespace schema;
  static const Schema declared =
      property_keys()
          .with(shared_keys().keys)
          .with({{"order", integer(), "In space: 2, 4 or 8", "8"},
                 {"peak_pressure", boolean(),
                  "The [statistic](statistics.md) `peak` of the whole grid, written as `peak.h5`",
                  "`false`"}});
  return declared;
}

const Schema& source_keys() {
  using namespace schema;
  static const Key hole{"hole", number(), "The diameter of a hole in its middle", "0"};
  static const Key normal{"normal", triple(), "The way that it faces, in place of `focus`"};
  static const Schema declared = propagation::source_keys().with({
      {"bowl",
       table({{"apex", triple(), "Its middle. Leave it out to have a bowl at each point"},
              {"focus", triple(),
               "Its centre of curvature or, with a `radius`, the point that it faces"},
              {"aperture", number(), "Its diameter"},
              hole,
              normal,
              {"radius", number(), "Of its curvature", "The distance to `focus`"}}),
       "[A curved surface](ultrasound.md#bowls-and-discs), in place of a point"},
      {"disc",
       table({{"centre", triple(), "Its middle. Leave it out to have a disc at each point"},
              {"center", triple(), "The same as `centre`"},
              normal,
              {"focus", triple(), "The point that it faces"},
              {"diameter", number(), "Metres"},
              hole}),
       "A flat surface"},
      {"pressure", number(), "Pa, which a bowl or a disc requires"},
  });
  return declared;
}

const Schema& boundary_keys() {
  using namespace schema;
  static const Schema declared = boundary(
      face({absorbing_face(), of_type("free", "p = 0 on the end nodes", {}),
            of_type("rigid",
                    "∂p/∂n = 0 on the end nodes. A source on it meets its image, and gives twice "
                    "the pressure",
                    {})})
          .titled("wave-face", "A face in a deck of sound"));
  return declared;
}

Keys deck_sections() {
  Keys properties = property_keys().with(shared_keys().keys).keys;
  for (Key& key : properties) {
    key.schema = key.name == keys::initial.name ? key.schema : schema::number();
  }
  return sections_of_waves(
      {"wave", section_keys(),
       "[Sound and seismic waves](wave.md). With materials, each of those has the "
       "first four keys instead"},
      properties, {"source", schema::list(source_keys()), "[Sources](wave.md#source) of sound"},
      boundary_keys(), {schema::receivers_section(receiver_keys()), gradient_section()});
}

}  // namespace spillway::wave
