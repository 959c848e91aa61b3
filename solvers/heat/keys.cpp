#include "solvers/heat/keys.hpp"

#include "solvers/sections/keys.hpp"

namespace spillway::heat {
namespace {

Schema source_schema() {
  return schema::either(
      {schema::number_or_formula(), schema::field_file(), schema::history_file()});
}

/// In the order of `FaceType`, without "periodic".
std::vector<Schema> surface_kinds() {
  using namespace schema;
  const Key coefficient{"coefficient", history(), "Of convection, W/(m² K)"};
  const Key ambient{"ambient", history(), "The temperature of the surroundings"};
  return {of_type("insulated", "The default", {}),
          of_type("fixed", "A given temperature", {{"value", history(), "The surface's own"}}),
          of_type("flux", "A given flux", {{"value", history(), "W/m², inwards"}}),
          of_type("convective", "A film", {coefficient, ambient}),
          of_type("surface", "[Any of three terms](heat-parts.md#surfaces), added up",
                  {{"flux", history(), "W/m², inwards"},
                   coefficient,
                   {"emissivity", history(), "For radiation, which needs `heat.temperature_unit`"},
                   ambient})};
}

}  // namespace

const Schema& property_keys() {
  using namespace schema;
  static const Schema keys = table({
      {"conductivity", either({number_or_formula(), list(number_or_formula(), 3)}),
       "k, W/(m K): a number, a formula in `T`, or three of those for x, y and z. "
       "[Void](heat.md#void) is 0, and needs no other key",
       "Required"},
      {"heat_capacity", number_or_formula(),
       "C, per volume, J/(m³ K): a number, or a formula in `T`", "Required, but in a steady solve"},
      {"latent_heat", number(), "J/m³, taken in evenly as the material melts"},
      {"solidus", number(), "Where melting starts"},
      {"liquidus", number(),
       "Where it ends. The two are equal for a pure substance, which starts solid at that "
       "temperature"},
  });
  return keys;
}

const Schema& material_additions() {
  using namespace schema;
  static const Schema keys = table({
      {"initial", field(), "In place of `[heat]`'s"},
      {"source", source_schema(),
       "W/m³, added to `[heat]`'s: a field, a formula in `t`, or a table. `heat.source_history` "
       "multiplies both"},
      {"source_history", history(),
       "In place of `[heat]`'s, for a source that is the same throughout the material"},
      {"perfusion", number(), "In place of `[heat]`'s"},
  });
  return keys;
}

const Schema& section_keys() {
  using namespace schema;
  static const Schema keys = property_keys().with({
      {"initial", field(), "The temperature at t = 0, or a steady solve's first guess",
       "0; `blood_temperature` with perfusion; in a steady solve, the mean of the faces'"},
      {"source", source_schema(), "q, W/m³. It [may vary in time](heat-parts.md#drives)", "0"},
      {"source_history", history(), "A factor on q, in `t`", "1"},
      {"temperature_unit", choice({"kelvin", "celsius"}),
       "Radiation needs it, and outputs and figures state it"},
      {"temperature_range", list(number(), 2),
       "The temperatures that the step must allow for, where [properties "
       "vary](heat-parts.md#properties-that-vary)",
       "An estimate"},
      {"balance", boolean(),
       "Keeps the account of heat in [a plain deck](heat-parts.md#speed-and-memory) too",
       "`false`"},
      {"steady", boolean(),
       "Solves for [the end state](heat-long-times.md#steady-states). The deck then has no "
       "`[time]`",
       "`false`"},
      {"tolerance", number(),
       "Of a steady solve: the heat that the cells still gain or lose, added up without signs, "
       "over the heat that flows through. The change between two checks, over the range of "
       "temperatures with `initial` among them, must be as small, and so must the distance that "
       "any cell has still to go",
       "1e-6; 1e-3 in float32"},
      {"max_iterations", integer(),
       "A steady solve that reaches it writes its field, and fails with status 3",
       "5,000 times the longest side in cells; a million at least"},
      {"perfusion", field(),
       "[Blood's](heat-parts.md#perfusion) volume over the tissue's, each second", "0"},
      {"blood_temperature", number(), "Of the blood as it arrives", "37, or 310.15 in kelvin"},
      {"blood_heat_capacity", number(), "J/(m³ K)", "3.8e6"},
  });
  return keys;
}

const Schema& contact_keys() {
  using namespace schema;
  static const Schema keys = table({{"between", list(text(), 2), "The names of two materials"},
                                    {"resistance", number(), "m² K/W, wherever they touch"}});
  return keys;
}

const Schema& time_keys() {
  static const Schema keys = schema::time().with(
      {{"method", schema::choice({"euler", "rkl"}),
        "Euler's method, or [long steps](heat-long-times.md)", R"(`"euler"`)"}});
  return keys;
}

const Schema& boundary_keys() {
  static const Schema keys = [] {
    std::vector<Schema> kinds = surface_kinds();
    kinds.push_back(schema::periodic_face());
    return schema::boundary(schema::face(kinds).titled(
                                "heat-face",
                                "A face in a heat deck. Its values may be formulas in `x`, `y`, "
                                "`z` and `t`"))
        .with({{"exposed",
                schema::face(surface_kinds()).titled("exposed-face", "What crosses into void"),
                "Every face between matter and void. `all` does not set it"}});
  }();
  return keys;
}

Keys deck_sections() {
  Keys sections = schema::material_sections(property_keys().with(material_additions().keys).keys);
  sections.insert(sections.begin(),
                  {"heat", section_keys(),
                   "[Heat conduction](heat.md). With materials, each of those has the first five "
                   "keys instead"});
  sections.insert(sections.end(),
                  {{"contact", schema::list(contact_keys()), "Resistances between materials"},
                   schema::boundary_section(boundary_keys()),
                   schema::time_section(time_keys())});
  return sections;
}

}  // namespace spillway::heat
