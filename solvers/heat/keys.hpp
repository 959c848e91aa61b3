#pragma once

#include "io/deck/schema.hpp"

namespace spillway::heat {

/// [heat] has these where there are no materials.
const Schema& property_keys();
/// Those that a [[material]] has beside its properties.
const Schema& material_additions();
const Schema& section_keys();
const Schema& contact_keys();
const Schema& time_keys();
const Schema& boundary_keys();

Keys deck_sections();

}  // namespace spillway::heat
