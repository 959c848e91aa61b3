#pragma once

#include "io/deck/schema.hpp"

namespace spillway::maxwell {

/// Of each [[material]] or, where there are none, of [maxwell].
const Schema& material_keys();
const Schema& source_keys();
const Schema& boundary_keys();

Keys deck_sections();

}  // namespace spillway::maxwell
