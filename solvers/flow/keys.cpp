#include "solvers/flow/keys.hpp"

#include "solvers/scan/keys.hpp"
#include "solvers/sections/keys.hpp"

namespace spillway::flow {

Keys deck_sections() {
  using namespace schema;
  return scan::deck_sections(
      {"flow", scan::section_keys(), "[Stokes flow](flow.md) in a scan"},
      boundary(face({of_type("slip",
                             "A mirror, along which the fluid slides. It is the default, unless "
                             "the drive is periodic",
                             {}),
                     periodic_face(), of_type("wall", "No slip", {})})
                   .titled("flow-face", "A side of a sample that a fluid flows through")));
}

}  // namespace spillway::flow
