#pragma once

#include "solvers/wave/medium.hpp"

namespace spillway::wave {

/// Whether [wave] or any [[material]] gives a pressure for t = 0.
bool has_initial(const DeckValue& deck);

/// That pressure on the grid's nodes, unless it is 0 everywhere. It joins the scene's live sources,
/// with the band that its shape gives it.
std::optional<FieldValues> read_initial(const DeckValue& deck, const Medium& medium, Scene& scene);

/// The same on the stored grid, with 0 in the layers and on free faces.
FieldValues within_faces(const FieldValues& initial, const Domain& domain);

}  // namespace spillway::wave
