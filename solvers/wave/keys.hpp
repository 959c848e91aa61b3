#pragma once

#include "io/deck/schema.hpp"

namespace spillway::wave {

/// [wave] has these where there are no materials.
const Schema& property_keys();
/// [wave] may give these for all the materials that do not.
const Schema& shared_keys();
const Schema& section_keys();
const Schema& source_keys();

const Schema& boundary_keys();

Keys deck_sections();

}  // namespace spillway::wave
