#pragma once

#include "io/deck/schema.hpp"

namespace spillway::conduction {

Keys deck_sections();

}  // namespace spillway::conduction
