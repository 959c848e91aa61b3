#include "solvers/scan/keys.hpp"

#include "solvers/sections/keys.hpp"

namespace spillway::scan {

const Schema& section_keys() {
  using namespace schema;
  static const Schema keys = table({
      {"axis", choice({"x", "y", "z", "all"}), "The axis to solve along, or each in turn",
       R"(`"x"`)"},
      {"drive", choice({"faces", "periodic"}),
       R"(`"faces"` holds the two ends of that axis at fixed values. `"periodic"` repeats the )"
       "sample without end, under a mean gradient; its sides are then periodic too, unless "
       "`[boundary]` says otherwise",
       R"(`"faces"`)"},
      {"tolerance", number(),
       "On the answer, relative. Voxels that are over 10 times as wide as they are thick may leave "
       "a permeability 4 times further out, and a tensor's entries 22 times",
       "1e-6 for conduction, 1e-4 for flow; 1e-3 in float32"},
      {"max_iterations", integer(),
       "For each axis. It is rounded down to a whole number of checks, and one at least. At the "
       "cap the run writes what it has, tries no further axis, and exits with 3",
       "100,000, or 1000 times the longest side if that is more"},
      {"refine", integer(),
       "Cuts each voxel into this many cells along each side, up to 64. `grid.spacing`, shapes and "
       "the surface area still refer to the voxels; outputs have the cells",
       "1"},
  });
  return keys;
}

const Schema& material_keys() {
  using namespace schema;
  static const Schema keys = table({
      {"conductivity", number(), "Conduction requires it. An insulator has 0"},
      {"heat_capacity", number_or_formula(),
       "It is not used, so that a heat deck's materials serve here"},
      {"solid", boolean(), "It is [no pore](scans.md#results), and no fluid flows in it",
       "`false`"},
      {"outside", boolean(), "It lies around [a plug](scans.md#plugs)", "`false`"},
  });
  return keys;
}

Keys deck_sections(const Key& own, const Schema& boundary) {
  Keys sections = schema::material_sections(material_keys().keys);
  sections.insert(sections.begin(), own);
  sections.push_back(schema::boundary_section(boundary));
  return sections;
}

}  // namespace spillway::scan
