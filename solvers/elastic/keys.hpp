#pragma once

#include "io/deck/schema.hpp"

namespace spillway::elastic {

/// Those of a Rock, in its order.
const Schema& property_keys();
const Schema& section_keys();
const Schema& source_keys();
const Schema& moment_keys();
const Schema& boundary_keys();

Keys deck_sections();

}  // namespace spillway::elastic
