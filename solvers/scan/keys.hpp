#pragma once

#include "io/deck/schema.hpp"

namespace spillway::scan {

/// Those that every such equation has in its own section.
const Schema& section_keys();
/// One list of materials serves all these equations, and heat's too.
const Schema& material_keys();

/// `own` comes first, and [boundary] last.
Keys deck_sections(const Key& own, const Schema& boundary);

}  // namespace spillway::scan
