#pragma once

#include "io/deck/schema.hpp"

namespace spillway::cahn_hilliard {

const Schema& section_keys();
const Schema& boundary_keys();

Keys deck_sections();

}  // namespace spillway::cahn_hilliard
