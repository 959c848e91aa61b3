#pragma once

#include "io/deck/schema.hpp"

namespace spillway::flow {

Keys deck_sections();

}  // namespace spillway::flow
