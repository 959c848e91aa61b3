#include "solvers/conduction/keys.hpp"

#include "solvers/scan/keys.hpp"
#include "solvers/sections/keys.hpp"

namespace spillway::conduction {

Keys deck_sections() {
  using namespace schema;
  const Schema section = scan::section_keys().with({
      {"fixed_on", choice({"faces", "centres", "centers"}),
       "The end voxels' outer faces, as in TauFactor, or their centres, as in PuMA",
       R"(`"faces"`)"},
      {"flux", boolean(),
       "Whether to write the flux beside the potential. A resumed run along one axis may change it",
       "`true`"},
  });
  return scan::deck_sections(
      {"conduction", section, "[Steady conduction](conduction.md) in a scan"},
      boundary(face({of_type("insulated", "The default, unless the drive is periodic", {}),
                     periodic_face()})
                   .titled("conduction-face", "A side of a sample that conducts")));
}

}  // namespace spillway::conduction
