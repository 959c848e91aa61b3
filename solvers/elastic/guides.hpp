#pragma once

#include "solvers/elastic/settings.hpp"

// What the medium on the model's faces says of the waves that it guides.
namespace spillway::elastic {

/// Beds and plates guide some waves whose energy runs against their phase, and those grow in a
/// matched layer. So a face that such a guide meets needs a `Face::sponge`.
double sponge_for(const Settings& settings, int face);

/// Whether voids or gas make the model's own surface, as they do above hills or around a part.
bool has_stepped_surface(const Settings& settings);

}  // namespace spillway::elastic
